// Tests the common functions, and the relational functions on floating-point values.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "fixture.h"

namespace weft::test {
namespace {

class Floating : public Builtins {};
WEFT_ON_EVERY_DEVICE(Floating);

using Result = std::optional<double>;

Case rounded(const std::string& expression, const Scalar& type, Result (*function)(double, double, double),
             double ulps = 0) {
  const auto expected = [=](const Row& row) {
    const Result value = function(type.real(row.a), type.real(row.b), type.real(row.c));
    return value ? std::optional(type.round(*value)) : std::nullopt;
  };
  return {expression, type, expected, ulps};
}

/// Returns a case for a relational function. True is the int 1 for scalars, and all bits set in a vector's
/// lane.
Case relation(const std::string& expression, const Scalar& type, Result (*function)(double, double, double)) {
  return {
      format("convert_long#({})", expression), {Scalar::signed_integer, 64}, [=](const Row& row) {
        return function(type.real(row.a), type.real(row.b), 0) == 0 ? Bits{0} : row.width == 1 ? 1 : ~Bits{0};
      }};
}

#define IS(value)                                                                                       \
  type, []([[maybe_unused]] double a, [[maybe_unused]] double b, [[maybe_unused]] double c) -> Result { \
    return value;                                                                                       \
  }

TEST_P(Floating, ComparisonsFollowIeee754) {
  for (const Scalar& type : offered(floating_types())) {
    const auto is_normal = [=](const Row& row) -> Bits {
      const double size = std::abs(type.real(row.a));
      return std::isfinite(size) && size >= std::ldexp(1, 1 - type.largest_exponent()) ? 1 : 0;
    };
    check_cases({relation("isequal(a, b)", IS(a == b)),
                 relation("isnotequal(a, b)", IS(a != b)),
                 relation("isgreater(a, b)", IS(a > b)),
                 relation("isgreaterequal(a, b)", IS(a >= b)),
                 relation("isless(a, b)", IS(a < b)),
                 relation("islessequal(a, b)", IS(a <= b)),
                 relation("islessgreater(a, b)", IS(std::islessgreater(a, b))),
                 relation("isordered(a, b)", IS(!std::isunordered(a, b))),
                 relation("isunordered(a, b)", IS(std::isunordered(a, b))),
                 relation("isfinite(a)", IS(std::isfinite(a))),
                 relation("isinf(a)", IS(std::isinf(a))),
                 relation("isnan(a)", IS(std::isnan(a))),
                 relation("signbit(a)", IS(std::signbit(a))),
                 {"convert_int#(isnormal(a)) & 1", int_type, is_normal}},
                three_arguments_of(type));
  }
}

TEST_P(Floating, IsinfOfHalf8GivesMinusOneInInfiniteLanes) {
  const Scalar& type = half_type;
  check_cases({relation("isinf(a)", IS(std::isinf(a)))}, three_arguments_of(type), 8);
}

/// min and max are unspecified if either argument is a NaN, or if both are zeros.
bool has_clear_order(double a, double b) { return !std::isunordered(a, b) && (a != 0 || b != 0); }

TEST_P(Floating, MinMaxClampStepAndSignAreExact) {
  for (const Scalar& type : offered(floating_types())) {
    const std::string name = type.name();
    check_cases(
        {rounded("min(a, b)", IS(has_clear_order(a, b) ? Result(std::min(a, b)) : std::nullopt)),
         rounded("max(a, b)", IS(has_clear_order(a, b) ? Result(std::max(a, b)) : std::nullopt)),
         rounded("clamp(a, b, c)",
                 IS(b < c && a != 0 && !std::isnan(a) ? Result(std::clamp(a, b, c)) : std::nullopt)),
         rounded(format("clamp(a, ({0})-2, ({0})3)", name),
                 IS(std::isnan(a) ? Result() : std::clamp(a, -2.0, 3.0))),
         rounded("step(a, b)", IS(b < a ? 0 : 1)), rounded(format("step(({})2, a)", name), IS(a < 2 ? 0 : 1)),
         rounded("sign(a)", IS(a > 0    ? 1
                               : a < 0  ? -1
                               : a == 0 ? a
                                        : 0))},
        three_arguments_of(type));
  }
}

TEST_P(Floating, DegreesAndRadiansAreWithinTwoUlps) {
  using std::numbers::pi_v;
  for (const Scalar& type : offered(floating_types()))
    check_cases({rounded("degrees(a)", IS(a * (180 / pi_v<long double>)), 2),
                 rounded("radians(a)", IS(a * (pi_v<long double> / 180)), 2)},
                three_arguments_of(type));
}

// The inputs are multiples of 1/16, so that only the last operation rounds.
TEST_P(Floating, MixAndSmoothstepFollowTheirFormulas) {
  for (const Scalar& type : offered(floating_types())) {
    std::vector<Argument> arguments(3, {type, {}});
    for (size_t i = 0; i < sample_count; ++i) {
      arguments[0].values.push_back(type.round(1.0 - i % 5));
      arguments[1].values.push_back(type.round(1.0 - i % 5 + (1 << i % 3)));
      arguments[2].values.push_back(type.round(i % 17 / 16.0));
    }
    const auto smooth = [](double a, double b, double c) -> Result {
      const double t = std::clamp((c - a) / (b - a), 0.0, 1.0);
      return t * t * (3 - 2 * t);
    };
    check_cases(
        {rounded("mix(a, b, c)", IS(a + (b - a) * c), 1), rounded("smoothstep(a, b, c)", type, smooth, 2)},
        arguments);
  }
}

}  // namespace
}  // namespace weft::test

#undef IS
