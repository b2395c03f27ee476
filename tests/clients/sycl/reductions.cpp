// Reduction variables: built-in operations, several at once, a span and a type of the program's.
#include "check.h"

void run(sycl::queue& queue) {
  constexpr int count = 123'457;
  const int* in = counting<int>(queue, count);
  auto* sum = counting<long>(queue, 1);
  auto* highest = counting<float>(queue, 1);
  auto* half_sum = counting<double>(queue, 1);
  queue
      .parallel_for(sycl::range(count), sycl::reduction(sum, sycl::plus<>()),
                    sycl::reduction(highest, sycl::maximum<>()),
                    [=](sycl::id<1> i, auto& total, auto& most) {
                      total += in[i];
                      most.combine(in[i]);
                    })
      .wait();
  queue
      .parallel_for(sycl::nd_range<1>(1024, 128), sycl::reduction(half_sum, sycl::plus<>()),
                    [=](sycl::nd_item<1> item, auto& total) { total += 0.5 * in[item.get_global_id(0)]; })
      .wait();
  expect(*sum == long{count} * (count - 1) / 2 && *highest == count - 1 && *half_sum == 0.25 * 1023 * 1024);

  int* bins = counting<int>(queue, 4);
  queue
      .parallel_for(sycl::range(4000), sycl::reduction(sycl::span<int, 4>(bins, 4), sycl::plus<>()),
                    [=](sycl::id<1> i, auto& counts) { counts[in[i] % 4] += 1; })
      .wait();
  for (int i = 0; i < 4; ++i) expect(bins[i] == i + 1000);

  struct Bounds {
    int low = 1 << 30;
    int high = 0;
  };
  Bounds* bounds = sycl::malloc_shared<Bounds>(1, queue);
  *bounds = {};
  const auto join = [](Bounds a, Bounds b) {
    return Bounds{std::min(a.low, b.low), std::max(a.high, b.high)};
  };
  queue
      .parallel_for(sycl::range(count), sycl::reduction(bounds, Bounds{}, join),
                    [=](sycl::id<1> i, auto& all) { all.combine({in[i] + 5, in[i] + 5}); })
      .wait();
  expect(bounds->low == 5 && bounds->high == count + 4);
}
