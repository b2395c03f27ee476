// Tests which threads wait for NVIDIA's compiler. These tests need the fake CUDA driver.
#include <random>

#include "fake_driver.h"
#include "harness/every_device.h"

namespace weft::test {
namespace {

class Loading : public EveryDevice {};
WEFT_ON_EVERY(GPU, Loading);

TEST_P(Loading, AHotVariantDoesNotHoldUpTheApplication) {
  // The random term keeps the hot variant of an earlier run from being found in the cache.
  const Kernel kernel =
      kernel_of("kernel void slow(global uint* x, int n) { for (int i = 0; i < n; ++i) x[i] += " +
                std::to_string(std::random_device()()) + "u; }");
  const Memory data = buffer<int>(8);
  constexpr int most_launches = 30'000;
  for (int i = 0; i < most_launches && fake_count("loads on other threads") == 0; ++i) {
    run(kernel, {{1}}, data, 8);
    check(clFinish(queue()));
    ASSERT_EQ(fake_count("loads on the first thread"), 1);
  }
  EXPECT_EQ(fake_count("loads on other threads"), 1);
}

}  // namespace
}  // namespace weft::test
