// A tiled matrix product, asynchronous copies and hierarchical parallelism.
#include "check.h"

void run(sycl::queue& queue) {
  constexpr size_t n = 64;
  constexpr size_t tile = 16;
  const int* a = counting<int>(queue, n * n);
  int* product = counting<int>(queue, n * n);
  queue
      .submit([&](sycl::handler& commands) {
        const sycl::local_accessor<int, 2> left({tile, tile}, commands);
        const sycl::local_accessor<int, 2> right({tile, tile}, commands);
        commands.parallel_for(sycl::nd_range<2>({n, n}, {tile, tile}), [=](sycl::nd_item<2> item) {
          const size_t y = item.get_local_id(0);
          const size_t x = item.get_local_id(1);
          int sum = 0;
          for (size_t start = 0; start < n; start += tile) {
            left[y][x] = a[item.get_global_id(0) * n + start + x];
            right[y][x] = a[(start + y) * n + item.get_global_id(1)];
            sycl::group_barrier(item.get_group());
            for (size_t k = 0; k < tile; ++k) sum += left[y][k] * right[k][x];
            sycl::group_barrier(item.get_group());
          }
          product[item.get_global_linear_id()] = sum;
        });
      })
      .wait();
  for (size_t i = 0; i < n * n; ++i) {
    int sum = 0;
    for (size_t k = 0; k < n; ++k) sum += a[i / n * n + k] * a[k * n + i % n];
    expect(product[i] == sum);
  }

  queue
      .submit([&](sycl::handler& commands) {
        commands.parallel_for_work_group(sycl::range(n), sycl::range(n), [=](sycl::group<1> group) {
          int row[n];
          group.parallel_for_work_item(
              [&](sycl::h_item<1> item) { row[item.get_local_id(0)] = a[item.get_global_id(0)]; });
          group.parallel_for_work_item([&](sycl::h_item<1> item) {
            product[item.get_global_id(0)] = row[n - 1 - item.get_local_id(0)];
          });
        });
      })
      .wait();
  for (size_t i = 0; i < n * n; ++i) expect(product[i] == a[i ^ (n - 1)]);

  queue
      .submit([&](sycl::handler& commands) {
        const sycl::local_accessor<int> row(n, commands);
        commands.parallel_for(sycl::nd_range<1>(n * n, n), [=](sycl::nd_item<1> item) {
          using namespace sycl::access;
          const auto from = sycl::address_space_cast<address_space::global_space, decorated::yes>(
              a + item.get_group(0) * n);
          item.wait_for(item.async_work_group_copy(row.get_multi_ptr<decorated::yes>(), from, n));
          product[item.get_global_id(0)] = row[item.get_local_id(0) ^ 1];
        });
      })
      .wait();
  for (size_t i = 0; i < n * n; ++i) expect(product[i] == a[i ^ 1]);
}
