// Tests loops in launches of a single work-item. LLVM's loop vectoriser handles these, instead of Weft's
// work-item vectoriser.
#include "harness/every_device.h"

namespace weft::test {
namespace {

class ScalarLoops : public EveryDevice {
 protected:
  static constexpr uint32_t first = 5;
  static constexpr uint32_t rounds = 97;

  /// Checks a loop that sums `squares[(OUTER)(first + (k & MASK) * SCALE)]`, where the induction variable `k`
  /// has type `COUNTER`.
  void expect_sum(const std::string& counter, const std::string& outer, uint32_t mask, uint32_t scale) const {
    std::vector<uint32_t> squares(512);
    for (uint32_t i = 0; i < squares.size(); ++i) squares[i] = i * i;
    uint32_t sum = 0;
    for (uint32_t k = 0; k < rounds; ++k) sum += squares[first + (k & mask) * scale];

    const std::string options = "-DCOUNTER=" + counter + " -DOUTER=" + outer +
                                " -DMASK=" + std::to_string(mask) + " -DSCALE=" + std::to_string(scale);
    const Kernel kernel = kernel_of(R"(
      kernel void k(global uint* out, global const uint* squares, uint first, uint n) {
        uint sum = 0;
        for (COUNTER k = 0; k != (COUNTER)n; ++k) sum += squares[(OUTER)(first + (k & MASK) * SCALE)];
        *out = sum;
      })",
                                    options);
    const Memory out = buffer<uint32_t>(1);
    run(kernel, {{1}, {1}}, out, buffer_of(squares), first, rounds);
    EXPECT_EQ(read<uint32_t>(out).front(), sum) << options;
  }
};

TEST_P(ScalarLoops, MayHaveAnIndexThatWrapsWithinAWiderOne) {
  for (const char* counter : {"int", "short", "uchar", "size_t"})
    for (const char* outer : {"int", "uint", "ushort"})
      for (const uint32_t mask : {3, 63})
        for (const uint32_t scale : {1, 2}) expect_sum(counter, outer, mask, scale);
}

WEFT_ON_EVERY_DEVICE(ScalarLoops);

}  // namespace
}  // namespace weft::test
