// Tests operations that some LLVM back ends lower to calls of runtime helpers, which must then be linked into
// the kernel's native code.
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

#include "harness/every_device.h"
#include "support/text.h"

namespace weft::test {
namespace {

using testing::ElementsAre;

class Helpers : public EveryDevice {
 protected:
  template <class T>
  void check_division(const std::string& type) const {
    std::mt19937_64 random(1);
    std::vector<T> x;
    std::vector<T> y;
    std::vector<T> quotients;
    std::vector<T> remainders;
    while (x.size() < 20000) {
      const T divisor = static_cast<T>(random()) >> random() % (8 * sizeof(T));
      T dividend = static_cast<T>(random()) >> random() % (8 * sizeof(T));
      if (divisor == 0) continue;
      if (x.size() % 4 == 0) dividend -= dividend % divisor;
      x.push_back(dividend);
      y.push_back(divisor);
      quotients.push_back(dividend / divisor);
      remainders.push_back(dividend % divisor);
    }
    for (const auto& [operation, expected] : {std::pair("/", quotients), std::pair("%", remainders)}) {
      const Memory values = buffer_of(x);
      run(kernel_of(
              "kernel void k(global T* x, global T* y) { size_t i = get_global_id(0); x[i] = x[i] OP y[i]; }",
              "-DT=" + type + " -DOP=" + operation),
          {{x.size()}}, values, buffer_of(y));
      EXPECT_EQ(read<T>(values), expected) << type << " " << operation;
    }
  }
};
WEFT_ON_EVERY_DEVICE(Helpers);

constexpr uint16_t half_infinity = 0x7c00;

double value_of_half(int bits) {
  const int exponent = bits >> 10;
  return exponent == 0 ? std::ldexp(bits, -24) : std::ldexp(1024 + bits % 1024, exponent - 25);
}

TEST_P(Helpers, EveryHalfWidensExactly) {
  const Memory out = buffer<float>(half_infinity + 2);
  run(kernel_of(R"(
    #pragma OPENCL EXTENSION cl_khr_fp16 : enable
    kernel void k(global float* out) { out[get_global_id(0)] = as_half((ushort)(get_global_id(0) | 0x8000)); })"),
      {{half_infinity + 2}}, out);
  const std::vector<float> values = read<float>(out);
  for (int bits = 0; bits < half_infinity; ++bits) ASSERT_EQ(values[bits], -value_of_half(bits)) << bits;
  EXPECT_EQ(values[half_infinity], -INFINITY);
  EXPECT_TRUE(std::isnan(values[half_infinity + 1]));
}

TEST_P(Helpers, HalvesConvertInUnoptimizedCode) {
  const Memory values = buffer_of<float>({-1.25, 2049});
  run(kernel_of(R"(
    #pragma OPENCL EXTENSION cl_khr_fp16 : enable
    kernel void k(global float* x) { x[get_global_id(0)] = (half)x[get_global_id(0)]; })",
                "-cl-opt-disable"),
      {{2}}, values);
  EXPECT_THAT(read<float>(values), testing::ElementsAre(-1.25, 2048));
}

TEST_P(Helpers, DoublesRoundToHalfOnceAndToEven) {
  WEFT_NEEDS(has("cl_khr_fp64"));
  std::vector<double> inputs;
  std::vector<uint16_t> expected;
  for (uint16_t bits = 0; bits < half_infinity; ++bits) {
    const double tie = (value_of_half(bits) + value_of_half(bits + 1)) / 2;
    inputs.insert(inputs.end(), {std::nextafter(tie, 0), tie, std::nextafter(tie, INFINITY)});
    expected.insert(expected.end(),
                    {bits, static_cast<uint16_t>(bits + bits % 2), static_cast<uint16_t>(bits + 1)});
  }
  const Memory out = buffer<uint16_t>(inputs.size());
  run(kernel_of(R"(
    #pragma OPENCL EXTENSION cl_khr_fp16 : enable
    kernel void k(global double* in, global half* out) { out[get_global_id(0)] = in[get_global_id(0)]; })"),
      {{inputs.size()}}, buffer_of(inputs), out);
  EXPECT_EQ(read<uint16_t>(out), expected);
}

TEST_P(Helpers, LargeBlocksAreCopiedMovedAndFilled) {
  std::vector<uint8_t> bytes(4000);
  std::iota(bytes.begin(), bytes.end(), 0);
  const Memory memory = buffer_of(bytes);
  run(kernel_of(R"(kernel void k(global uchar* p, int size) {
        __builtin_memcpy(p + 1001, p, size);
        __builtin_memmove(p + 3, p, size);
        __builtin_memmove(p + 2000, p + 2005, size);
        __builtin_memset(p + 3001, 7, size);
      })"),
      {{1}}, memory, 777);
  std::memcpy(&bytes[1001], bytes.data(), 777);
  std::memmove(&bytes[3], bytes.data(), 777);
  std::memmove(&bytes[2000], &bytes[2005], 777);
  std::memset(&bytes[3001], 7, 777);
  EXPECT_EQ(read<uint8_t>(memory), bytes);
}

TEST_P(Helpers, RoundingWorksWithoutRoundingInstructions) {
  WEFT_NEEDS(has("cl_khr_fp64"));
  const Memory values = buffer_of<float>({-2.5F, -2.5F, -2.5F, -2.5F, 1e30F});
  run(kernel_of(R"(kernel void k(global float* x) {
        x[0] = __builtin_elementwise_floor(x[0]);
        x[1] = __builtin_elementwise_ceil(x[1]);
        x[2] = __builtin_elementwise_trunc((double)x[2] * 3.1);
        x[3] = __builtin_elementwise_roundeven(x[3]);
        x[4] = __builtin_elementwise_floor(x[4]);
      })"),
      {{1}}, values);
  EXPECT_THAT(read<float>(values), ElementsAre(-3, -2, -7, -2, 1e30F));
}

TEST_P(Helpers, IntegersOfEveryMagnitudeDivide) {
  check_division<cl_int>("int");
  check_division<cl_uint>("uint");
  check_division<cl_long>("long");
  check_division<cl_ulong>("ulong");
}

TEST_P(Helpers, AbsDiffAndMulHiAreCorrectWhenHighBitsAreKnown) {
  const Kernel kernel = kernel_of(R"(
    kernel void k(global ulong* out, global short* in) {
      size_t i = get_global_id(0);
      ulong high = ~(ulong)(ushort)in[i], low = i % 256;
      out[i] = abs_diff(high, low);
      out[64 + i] = abs_diff((short)mul_hi((int)in[i], 294), (short)8);
    })");
  std::vector<cl_short> values(64);
  std::iota(values.begin(), values.end(), -32);
  std::vector<cl_ulong> expected(128);
  for (size_t i = 0; i < values.size(); ++i) {
    expected[i] = ~cl_ulong{static_cast<cl_ushort>(values[i])} - i;
    expected[64 + i] = values[i] < 0 ? 9 : 8;
  }
  const Memory out = buffer<cl_ulong>(expected.size());
  run(kernel, {{values.size()}}, out, buffer_of(values));
  EXPECT_EQ(read<cl_ulong>(out), expected);
}

/// Register spills make this stack frame several pages large. On Windows, a stack probe must touch those
/// pages in order.
TEST_P(Helpers, AStackFrameMaySpanPages) {
  if (is_vulkan())
    GTEST_SKIP() << "lavapipe takes minutes to compile it, and a large GPU has too little stack";
  constexpr size_t vectors = 300;
  std::vector<cl_uint> values(vectors * 16);
  std::iota(values.begin(), values.end(), 0);
  std::string loads;
  std::string steps;
  std::string stores;
  for (size_t i = 0; i < vectors; ++i) {
    loads += concat("uint16 v", i, " = p[", i, "];");
    steps += concat("v", i, " += v", (i + 1) % vectors, ";");
    stores += concat("p[", i, "] = v", i, ";");
  }
  const Memory memory = buffer_of(values);
  run(kernel_of("kernel void k(global uint16* p, int n) {" + loads + "while (n--) {" + steps + "}" + stores +
                "}"),
      {{1}}, memory, 3);
  for (size_t i = 0; i < 3 * values.size(); ++i)
    values[i % values.size()] += values[(i + 16) % values.size()];
  EXPECT_EQ(read<cl_uint>(memory), values);
}

}  // namespace
}  // namespace weft::test
