// Tests particular arguments, overloads and guarantees that random sampling would miss.
#include <cmath>
#include <numbers>

#include "harness/every_device.h"
#include "judge.h"

namespace weft::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::ElementsAreArray;

class Maths : public EveryDevice {
 protected:
  std::vector<double> values_of(const std::string& name, const Format& format,
                                const std::vector<double>& xs) {
    std::vector<Arguments> inputs;
    inputs.reserve(xs.size());
    for (const double x : xs) inputs.push_back({format.nearest(x), 1, 1, 1});
    return evaluate(*this, maths_function(name), {format}, inputs);
  }
};
WEFT_ON_EVERY_DEVICE(Maths);

TEST_P(Maths, DoublePowrAndRootnWorkAtEveryWidth) {
  WEFT_NEEDS(has("cl_khr_fp64"));
  for (const int width : {1, 2, 3, 4, 8, 16}) {
    const Form form{double_format, width};
    EXPECT_THAT(evaluate(*this, maths_function("powr"), form, std::vector<Arguments>(48, {.x = 2, .y = 3})),
                Each(DoubleNear(8, 16 * 0x1p-50)));
    EXPECT_THAT(evaluate(*this, maths_function("rootn"), form, std::vector<Arguments>(48, {.x = 8, .n = 3})),
                Each(DoubleNear(2, 16 * 0x1p-52)));
  }
}

TEST_P(Maths, IsinfAndTanWorkOnHalves) {
  const Memory in = buffer_of(half_format.encode({1, INFINITY, -INFINITY, NAN, 65504, 0, INFINITY, -2}));
  const Memory infinite = buffer<short>(8);
  const Memory tangent = buffer<uint8_t>(2);
  run(kernel_of(R"(
    #pragma OPENCL EXTENSION cl_khr_fp16 : enable
    kernel void k(global half8* in, global short8* infinite, global half* tangent) {
      *infinite = isinf(*in);
      *tangent = tan(in->s0);
    })"),
      {{1}}, in, infinite, tangent);
  EXPECT_THAT(read<short>(infinite), ElementsAre(0, -1, -1, 0, 0, 0, -1, 0));
  EXPECT_THAT(half_format.decode(read<uint8_t>(tangent)), ElementsAre(DoubleNear(std::tan(1), 0x1p-9)));
}

TEST_P(Maths, PointerResultsWorkInEveryAddressSpace) {
  const Memory out = buffer<float>(8);
  const Memory integers = buffer<int>(2);
  run(kernel_of(R"(
    float through_generic(float x, float* whole) { return fract(x, whole); }
    kernel void k(global float* out, global int* integers, float x) {
      local float shared;
      local int shared_integer;
      float own;
      out[0] = modf(x, &out[1]);
      out[2] = modf(-x, &shared);
      out[3] = shared;
      out[4] = through_generic(-x, &own);
      out[5] = own;
      out[6] = remquo(x, 2.0f, &integers[0]);
      out[7] = frexp(x, &shared_integer);
      integers[1] = shared_integer;
    })",
                "-cl-std=CL3.0"),
      {{1}}, out, integers, 5.25F);
  EXPECT_THAT(read<float>(out), ElementsAre(0.25, 5, -0.25, -5, 0.75, -6, -0.75, 5.25 / 8));
  EXPECT_THAT(read<int>(integers), ElementsAre(3, 3));
}

TEST_P(Maths, MadAndNanReturnTheSpecifiedValues) {
  WEFT_NEEDS(has("cl_khr_fp64"));
  const Memory out = buffer<double>(4);
  run(kernel_of(R"(
    #pragma OPENCL EXTENSION cl_khr_fp16 : enable
    kernel void k(global double* out, float x, uint code) {
      out[0] = mad(x, x, 1.0f);
      out[1] = nan(code), out[2] = nan((ulong)code), out[3] = nan((ushort)code);
    })"),
      {{1}}, out, 3.0F, 0U);
  EXPECT_THAT(read<double>(out), ElementsAre(10, testing::IsNan(), testing::IsNan(), testing::IsNan()));
}

TEST_P(Maths, RsqrtOfAConstantKeepsTheSpecialCases) {
  const Memory out = buffer<float>(4);
  run(kernel_of(R"(kernel void k(global float* out) {
        out[0] = rsqrt(-INFINITY), out[1] = rsqrt(-0.0f), out[2] = rsqrt(INFINITY), out[3] = rsqrt(4.0f);
      })"),
      {{1}}, out);
  EXPECT_THAT(read<float>(out), ElementsAre(testing::IsNan(), -INFINITY, 0, 0.5));
}

TEST_P(Maths, AnglesClosestToAMultipleOfHalfPiAreReducedAccurately) {
  // The worst cases of each type, from Muller's "Elementary Functions".
  const std::vector<Arguments> floats{{std::ldexp(16367173, 72), 1, 1, 1}};
  const std::vector<Arguments> doubles{{std::ldexp(6381956970095103, 797), 1, 1, 1}};
  for (const char* name : {"cos", "sin", "tan"}) {
    EXPECT_TRUE(is_accurate(*this, maths_function(name), {float_format}, floats));
    EXPECT_TRUE(is_accurate(*this, maths_function(name), {double_format}, doubles));
  }
}

TEST_P(Maths, FmaRoundsOnceWhereTwoRoundingsWouldDiffer) {
  for (const Format& format : {half_format, float_format, double_format}) {
    const double step = format.next(1, 2) - 1;
    const double denormal = format.smallest_normal() / 2 + format.smallest();
    // Each product is at or next to a rounding tie.
    const std::vector<Arguments> inputs{{1 + step, 1.5, -format.smallest(), 1},
                                        {1 + 3 * step, 1.5, format.smallest(), 1},
                                        {1 + step, (1 - step) * step / 2, 1 + step, 1},
                                        {format.smallest() * 4, (1 - step / 2) / 8, denormal, 1},
                                        {format.largest(), 2, -format.largest(), 1}};
    EXPECT_TRUE(is_accurate(*this, maths_function("fma"), {format}, inputs));
  }
}

TEST_P(Maths, SineNeverExceedsOne) {
  WEFT_NEEDS(has("cl_khr_fp64"));
  for (const Format& format : {float_format, double_format}) {
    std::vector<double> angles;
    for (int i = -2000; i < 2000; ++i)
      angles.push_back(std::numbers::pi / 2 + std::ldexp(i, -format.precision / 2 - 9));
    EXPECT_THAT(values_of("sin", format, angles), Each(testing::Le(1)));
  }
}

TEST_P(Maths, CommonExactCasesHaveNoError) {
  WEFT_NEEDS(has("cl_khr_fp64"));
  for (const Format& format : {float_format, double_format}) {
    EXPECT_THAT(values_of("cbrt", format, {8, 27, -125, 1e6}), ElementsAre(2, 3, -5, 100));
    EXPECT_THAT(values_of("exp2", format, {-3, 1, 10}), ElementsAre(0.125, 2, 1024));
    EXPECT_THAT(values_of("log2", format, {0.125, 2, 1024}), ElementsAre(-3, 1, 10));
    EXPECT_THAT(values_of("log10", format, {10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}),
                ElementsAreArray({1, 2, 3, 4, 5, 6, 7, 8, 9}));
    EXPECT_THAT(values_of("tgamma", format, {1, 2, 5, 11}), ElementsAre(1, 1, 24, 3628800));
  }
}

TEST_P(Maths, FunctionsWorkWithoutOptimisation) {
  WEFT_NEEDS(has("cl_khr_fp64"));
  for (const char* name : {"floor", "fma", "fmod", "pow", "sin"})
    EXPECT_TRUE(is_accurate(*this, maths_function(name), {double_format, 1, "-cl-opt-disable"}));
}

}  // namespace
}  // namespace weft::test
