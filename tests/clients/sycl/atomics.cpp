// Atomic references to global and local memory.
#include "check.h"

template <class T, sycl::access::address_space space = sycl::access::address_space::generic_space>
using Atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device, space>;

template <class T>
void check(sycl::queue& queue) {
  constexpr int count = 4096;
  T* out = counting<T>(queue, 4);
  queue
      .submit([&](sycl::handler& commands) {
        const sycl::local_accessor<T> partial(1, commands);
        commands.parallel_for(sycl::nd_range<1>(count, 64), [=](sycl::nd_item<1> item) {
          const T own = item.get_global_id(0);
          Atomic<T, sycl::access::address_space::global_space>(out[0]).fetch_add(own,
                                                                                 sycl::memory_order::acq_rel);
          Atomic<T>(out[1]).fetch_max(own);
          const Atomic<T> counter(out[2]);
          for (T seen = counter.load(); !counter.compare_exchange_weak(seen, seen + 2);) continue;
          if (item.get_group().leader()) partial[0] = 0;
          sycl::group_barrier(item.get_group());
          Atomic<T, sycl::access::address_space::local_space>(partial[0]).fetch_add(3);
          sycl::group_barrier(item.get_group());
          sycl::atomic_fence(sycl::memory_order::seq_cst, sycl::memory_scope::device);
          if (item.get_group().leader()) Atomic<T>(out[3]).fetch_add(partial[0]);
        });
      })
      .wait();
  expect(out[0] == T{count} * (count - 1) / 2 && out[1] == count - 1);
  expect(out[2] == 2 + 2 * count && out[3] == 3 + 3 * count);
}

void run(sycl::queue& queue) {
  check<int>(queue);
  check<unsigned long>(queue);
  check<float>(queue);
  check<double>(queue);
}
