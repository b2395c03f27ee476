// The group algorithms, over work-groups.
#include "check.h"

template <class T>
void check(sycl::queue& queue) {
  constexpr int size = 96;
  const T* in = counting<T>(queue, 2 * size);
  T* out = counting<T>(queue, 8 * 2 * size);
  queue
      .parallel_for(sycl::nd_range<1>(2 * size, size),
                    [=](sycl::nd_item<1> item) {
                      const sycl::group<1> group = item.get_group();
                      const T own = in[item.get_global_id(0)];
                      T* results = out + 8 * item.get_global_id(0);
                      results[0] = sycl::reduce_over_group(group, own, sycl::plus<T>());
                      results[1] = sycl::reduce_over_group(group, own, sycl::maximum<T>());
                      results[2] = sycl::inclusive_scan_over_group(group, own, sycl::plus<T>());
                      results[3] = sycl::exclusive_scan_over_group(group, own, sycl::plus<T>());
                      results[4] = sycl::group_broadcast(group, own, 17);
                      results[5] =
                          sycl::any_of_group(group, own == 100) + 2 * sycl::all_of_group(group, own < size);
                      results[6] = sycl::joint_reduce(group, in, in + 2 * size, sycl::plus<T>());
                      results[7] = sycl::reduce_over_group(group, T(item.get_local_id(0) < 5 ? 2 : 1),
                                                           sycl::multiplies<T>());
                    })
      .wait();
  for (int i = 0; i < 2 * size; ++i) {
    const int first = i / size * size;
    const auto sum = [&](int start, int end) { return std::accumulate(in + start, in + end, T{}); };
    const T expected[] = {sum(first, first + size), in[first + size - 1],  sum(first, i + 1), sum(first, i),
                          in[first + 17],           T(first == 0 ? 2 : 1), sum(0, 2 * size),  32};
    expect(std::equal(expected, expected + 8, out + 8 * i));
  }
}

void run(sycl::queue& queue) {
  check<int>(queue);
  check<short>(queue);
  check<unsigned long>(queue);
  check<float>(queue);
  check<double>(queue);
}
