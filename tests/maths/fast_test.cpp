// Tests the half_ and native_ functions, and the maths functions under -cl-fast-relaxed-math.
#include <cmath>
#include <numbers>

#include "harness/every_device.h"
#include "judge.h"

namespace weft::test {
namespace {

class FastMaths : public EveryDevice {};
WEFT_ON_EVERY_DEVICE(FastMaths);

const Form relaxed{float_format, 1, "-cl-fast-relaxed-math"};

bool is_denormal(double value) { return value != 0 && std::abs(value) < float_format.smallest_normal(); }
bool is_normal(double value) { return std::isnormal(static_cast<float>(value)); }

Function quotient(const std::string& name) {
  const bool unary = name == "recip";
  const auto reference = [=](mpfr_ptr result, const Arguments& in, const Format&) {
    mpfr_div(result, Real(unary ? 1 : in.x), Real(unary ? in.x : in.y), MPFR_RNDN);
  };
  return {name, name + (unary ? "(x)" : "(x, y)"), unary ? "x" : "xy", reference};
}

Function variant(const std::string& prefix, const std::string& name, double ulps) {
  Function function = name == "recip" || name == "divide" ? quotient(name) : maths_function(name);
  function.expression = prefix + function.expression;
  function.ulps = ulps;
  function.applies = [](const Arguments& in, double result) {
    return is_normal(in.x) && is_normal(in.y) && is_normal(result) && is_normal(1 / in.y) &&
           is_normal(2 * result);
  };
  return function;
}

Function absolute_up_to(Function function, double limit) {
  function.absolute_below = 1;
  function.applies = [=](const Arguments& in, double) { return std::abs(in.x) <= limit; };
  return function;
}

TEST_P(FastMaths, HalfFunctionsAreAccurateToTenBitsAndHandleSpecialCases) {
  for (const std::string name : {"cos", "divide", "exp", "exp2", "exp10", "log", "log2", "log10", "powr",
                                 "recip", "rsqrt", "sin", "sqrt", "tan"}) {
    Function function = variant("half_", name, 8192);
    const bool circular = name == "cos" || name == "sin" || name == "tan";
    function.applies = [=](const Arguments& in, double result) {
      const bool out_of_range = circular && std::abs(in.x) > 65536 && std::isfinite(in.x);
      return !out_of_range && !is_denormal(in.x) && !is_denormal(in.y) && !is_denormal(result);
    };
    EXPECT_TRUE(is_accurate(*this, function, {float_format}));
  }
}

// The specification sets no bounds for the native_ functions. These are the ones in docs/maths.md.
TEST_P(FastMaths, NativeFunctionsMeetTheirDocumentedBounds) {
  if (is_vulkan()) GTEST_SKIP() << "the bounds are the driver's";
  for (const char* name : {"exp", "exp2", "exp10"})
    EXPECT_TRUE(is_accurate(*this, variant("native_", name, 256), {float_format}));
  for (const char* name : {"log", "log2", "log10"}) {
    Function function = variant("native_", name, is_nvidia() ? 4 : 256);
    if (is_nvidia()) function.absolute_below = 1;
    EXPECT_TRUE(is_accurate(*this, function, {float_format}));
  }
  for (const char* name : {"divide", "recip", "rsqrt", "sqrt"})
    EXPECT_TRUE(is_accurate(*this, variant("native_", name, 8), {float_format}));
  for (const char* name : {"cos", "sin"}) {
    EXPECT_TRUE(is_accurate(*this, absolute_up_to(variant("native_", name, is_nvidia() ? 8 : 3), 3.15),
                            {float_format}));
    EXPECT_TRUE(is_accurate(*this, absolute_up_to(variant("native_", name, is_nvidia() ? 128 : 64), 100),
                            {float_format}));
  }
  EXPECT_TRUE(is_accurate(*this, absolute_up_to(variant("native_", "tan", 64), 1.5), {float_format}));
  EXPECT_TRUE(is_accurate(*this, variant("native_", "powr", 16384), {float_format}));
}

TEST_P(FastMaths, RelaxedFunctionsMeetTheRelaxedBounds) {
  for (const char* name : {"cos", "sin", "sincos", "sincos_cosine"})
    EXPECT_TRUE(is_accurate(*this, absolute_up_to(variant("", name, 4096), std::numbers::pi), relaxed));
  for (const char* name : {"exp10", "pow", "pown", "powr", "rootn"})
    EXPECT_TRUE(is_accurate(*this, variant("", name, 8192), relaxed));
  Function division = variant("", "divide", 2.5);
  division.expression = "x / y";
  EXPECT_TRUE(is_accurate(*this, division, relaxed));
  for (const char* name : {"floor", "fma", "fmod"})
    EXPECT_TRUE(is_accurate(*this, variant("", name, 0), relaxed));
  for (const double limit : {0.5, 4.0, 80.0}) {
    Function function = variant("", "exp", 3 + limit);
    function.applies = [=](const Arguments& in, double) { return std::abs(in.x) <= limit; };
    EXPECT_TRUE(is_accurate(*this, function, relaxed));
  }
}

TEST_P(FastMaths, SinesOfHugeAnglesStayInRange) {
  std::vector<Arguments> inputs = samples(float_format, "x");
  std::erase_if(inputs, [](const Arguments& in) { return !std::isfinite(in.x); });
  const auto in_range = testing::Each(testing::DoubleNear(0, 1));
  for (const char* name : {"cos", "sin"}) {
    EXPECT_THAT(evaluate(*this, variant("half_", name, 0), {float_format}, inputs), in_range);
    EXPECT_THAT(evaluate(*this, variant("native_", name, 0), {float_format}, inputs), in_range);
  }
  EXPECT_THAT(evaluate(*this, maths_function("sincos"), relaxed, inputs), in_range);
  EXPECT_THAT(evaluate(*this, variant("half_", "tan", 0), {float_format}, inputs),
              testing::Each(testing::Not(testing::IsNan())));
}

TEST_P(FastMaths, RelaxedMathsLeavesDoublesAccurate) {
  WEFT_NEEDS(has("cl_khr_fp64"));
  for (const char* name : {"exp", "pow", "sin"}) {
    Function function = maths_function(name);
    function.applies = [](const Arguments& in, double result) {
      return std::isnormal(in.x) && std::isnormal(in.y) && std::isnormal(result);
    };
    EXPECT_TRUE(is_accurate(*this, function, {double_format, 1, relaxed.options}));
  }
}

}  // namespace
}  // namespace weft::test
