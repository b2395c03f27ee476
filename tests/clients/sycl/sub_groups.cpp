// Shuffles, reductions, ballots and block accesses in sub-groups, on types of every width.
#include "check.h"

template <class T>
void check(sycl::queue& queue) {
  constexpr int count = 64;
  T* in = counting<T>(queue, 2 * count);
  T* stored = counting<T>(queue, count);
  int* out = counting<int>(queue, 8 * count);
  queue
      .parallel_for(sycl::nd_range<1>(count, count),
                    [=](sycl::nd_item<1> item) {
                      namespace experimental = sycl::ext::oneapi::experimental;
                      const sycl::sub_group lanes = item.get_sub_group();
                      const int size = lanes.get_local_linear_range();
                      const int first = size * lanes.get_group_linear_id();
                      const T own = in[item.get_global_id(0)];
                      int* results = out + 8 * item.get_global_id(0);
                      results[0] = size;
                      results[1] =
                          sycl::select_from_group(lanes, own, size - 1 - lanes.get_local_linear_id());
                      results[2] = sycl::shift_group_left(lanes, own, 1);
                      results[3] = sycl::shift_group_right(lanes, own, 2);
                      results[4] = sycl::reduce_over_group(lanes, own, sycl::maximum<T>());
                      results[5] = sycl::inclusive_scan_over_group(lanes, T(1), sycl::plus<T>());
                      results[6] = sycl::group_broadcast(lanes, own, 3);
                      sycl::vec<T, 2> pair;
                      experimental::group_load(lanes, in + first, pair,
                                               experimental::properties{experimental::data_placement_striped,
                                                                        experimental::contiguous_memory,
                                                                        experimental::full_group});
                      results[7] = pair.y();
                      experimental::group_store(lanes, T(own + 1), stored + first);
                    })
      .wait();
  for (int i = 0; i < count; ++i) {
    const int* results = out + 8 * i;
    const int size = results[0];
    const int lane = i % size;
    expect(results[1] == (i ^ (size - 1)));
    expect(lane + 1 == size || results[2] == i + 1);
    expect(lane < 2 || results[3] == i - 2);
    expect(results[4] == i - lane + size - 1 && results[5] == lane + 1 && results[6] == i - lane + 3);
    expect(stored[i] == in[i + 1]);
    // DPC++ 2025.3 converts the bits of a vector of reals as if they were integers.
    if (std::is_integral_v<T>) expect(results[7] == i + size);
  }
}

void run(sycl::queue& queue) {
  check<signed char>(queue);
  check<short>(queue);
  check<int>(queue);
  check<long>(queue);
  check<float>(queue);
  check<double>(queue);
  check<sycl::half>(queue);

  int* out = counting<int>(queue, 64);
  queue
      .parallel_for(
          sycl::nd_range<1>(64, 64),
          [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(32)]] {
            const sycl::sub_group lanes = item.get_sub_group();
            const sycl::short4 moved =
                sycl::permute_group_by_xor(lanes, sycl::short4(item.get_global_id(0)), 31);
            out[item.get_global_id(0)] =
                100 * moved.z() +
                sycl::ext::oneapi::group_ballot(lanes, lanes.get_local_linear_id() % 3 == 0).count();
          })
      .wait();
  for (int i = 0; i < 64; ++i) expect(out[i] == 100 * (i ^ 31) + 11);
}
