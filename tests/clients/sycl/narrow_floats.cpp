// Conversions and arithmetic in half and bfloat16.
#include <sycl/ext/oneapi/bfloat16.hpp>

#include "check.h"

void run(sycl::queue& queue) {
  using sycl::ext::oneapi::bfloat16;
  constexpr int count = 3000;
  const float* in = counting<float>(queue, count);
  auto* brains = sycl::malloc_shared<bfloat16>(count, queue);
  auto* halves = sycl::malloc_shared<sycl::half>(count, queue);
  float* sums = counting<float>(queue, count);
  queue
      .parallel_for(count,
                    [=](sycl::id<1> i) {
                      brains[i] = bfloat16(in[i]) * bfloat16(3.0F);
                      halves[i] = sycl::half(in[i]) * sycl::half(0.5F);
                      sums[i] = sycl::float4(in[i]).convert<bfloat16>().convert<float>().z();
                    })
      .wait();
  for (int i = 0; i < count; ++i) {
    expect(brains[i] == bfloat16(in[i]) * bfloat16(3.0F));
    expect(halves[i] == sycl::half(in[i]) * sycl::half(0.5F));
    expect(sums[i] == static_cast<float>(bfloat16(in[i])));
  }
}
