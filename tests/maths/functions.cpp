#include "functions.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <stdexcept>

namespace weft::test {
namespace {

using Unary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
using Binary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
using WithInteger = int (*)(mpfr_ptr, mpfr_srcptr, long, mpfr_rnd_t);

Reference of(Unary function) {
  return
      [=](mpfr_ptr result, const Arguments& in, const Format&) { function(result, Real(in.x), MPFR_RNDN); };
}

Function unary(const std::string& name, Unary function, double ulps = 0, double half_ulps = 2) {
  return {name, name + "(x)", "x", of(function), ulps, ulps == 0 ? 0 : half_ulps};
}

Function binary(const std::string& name, Binary function, double ulps = 0, double half_ulps = 0) {
  const auto reference = [=](mpfr_ptr result, const Arguments& in, const Format&) {
    function(result, Real(in.x), Real(in.y), MPFR_RNDN);
  };
  return {name, name + "(x, y)", "xy", reference, ulps, half_ulps};
}

Function with_integer(const std::string& name, WithInteger function, double ulps = 0, double half_ulps = 0) {
  const auto reference = [=](mpfr_ptr result, const Arguments& in, const Format&) {
    function(result, Real(in.x), in.n, MPFR_RNDN);
  };
  return {name, name + "(x, n)", "xn", reference, ulps, half_ulps};
}

/// Describes a function whose reference result can be computed exactly in double arithmetic.
Function exact(const std::string& name, const std::string& expression, const std::string& arguments,
               double (*function)(const Arguments&, const Format&)) {
  const auto reference = [=](mpfr_ptr result, const Arguments& in, const Format& format) {
    mpfr_set_d(result, function(in, format), MPFR_RNDN);
  };
  return {name, expression, arguments, reference};
}

Function as(Function function, const std::string& name, const std::string& expression) {
  function.name = name;
  function.expression = expression;
  return function;
}

Function integer(Function function) {
  function.gives_integer = function.either_zero = true;
  return function;
}

Function either_zero(Function function) {
  function.either_zero = true;
  return function;
}

int rsqrt(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  mpfr_sqrt(result, x, rounding);
  return mpfr_ui_div(result, 1, result, rounding);
}

int log_gamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  int sign = 0;
  return mpfr_lgamma(result, &sign, x, rounding);
}

/// Returns 0 for large arguments, on which MPFR is slow. Their results are far below the smallest subnormal.
int erfc(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  return mpfr_get_d(x, rounding) > 30 ? mpfr_set_d(result, 0, rounding) : mpfr_erfc(result, x, rounding);
}

/// OpenCL requires a NaN whenever y is a NaN. MPFR returns 1 if x is 1.
int powr(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding) {
  return mpfr_nan_p(y) ? mpfr_set(result, y, rounding) : mpfr_powr(result, x, y, rounding);
}

void fused(mpfr_ptr result, const Arguments& in, const Format&) {
  mpfr_fma(result, Real(in.x), Real(in.y), Real(in.z), MPFR_RNDN);
}

double fraction(const Arguments& in, const Format& format) {
  if (in.x == 0 || std::isinf(in.x)) return std::copysign(0, in.x);
  return std::min(in.x - std::floor(in.x), format.next(1, 0));
}

double signed_fraction(const Arguments& in, const Format&) {
  double whole = 0;
  return std::copysign(std::modf(in.x, &whole), in.x);  // MinGW's modf loses the sign of a zero.
}

double exponent_of(const Arguments& in, const Format&) {
  if (!std::isfinite(in.x)) return INT_MAX;
  return in.x == 0 ? INT_MIN : std::ilogb(in.x);
}

double frexp_exponent(const Arguments& in, const Format&) {
  return std::isfinite(in.x) && in.x != 0 ? std::ilogb(in.x) + 1 : 0;
}

double frexp_fraction(const Arguments& in, const Format& format) {
  return std::ldexp(in.x, -static_cast<int>(frexp_exponent(in, format)));
}

double quotient_bits(const Arguments& in, const Format&) {
  long quotient = 0;
  Real remainder;
  mpfr_remquo(remainder, &quotient, Real(in.x), Real(in.y), MPFR_RNDN);
  return std::isnan(mpfr_get_d(remainder, MPFR_RNDN)) ? 0 : static_cast<int>(quotient % 128);
}

double gamma_sign(const Arguments& in, const Format&) {
  if (in.x <= 0 && in.x == std::floor(in.x)) return 0;
  return in.x < 0 && std::fmod(std::floor(in.x), 2) != 0 ? -1 : 1;
}

double larger_magnitude(const Arguments& in, const Format&) {
  if (std::abs(in.x) > std::abs(in.y)) return in.x;
  return std::abs(in.y) > std::abs(in.x) ? in.y : std::fmax(in.x, in.y);
}

double smaller_magnitude(const Arguments& in, const Format&) {
  if (std::abs(in.x) < std::abs(in.y)) return in.x;
  return std::abs(in.y) < std::abs(in.x) ? in.y : std::fmin(in.x, in.y);
}

double neighbour(const Arguments& in, const Format& format) { return format.next(in.x, in.y); }

/// The specification sets no error bound for lgamma. This bound is Weft's own.
Function log_gamma_function() {
  Function function = unary("lgamma", log_gamma, 16, 2);
  function.absolute_below = 1;
  return function;
}

std::vector<Function> list_functions() {
  return {
      unary("acos", mpfr_acos, 4),
      unary("acosh", mpfr_acosh, 4),
      unary("acospi", mpfr_acospi, 5),
      unary("asin", mpfr_asin, 4),
      unary("asinh", mpfr_asinh, 4),
      unary("asinpi", mpfr_asinpi, 5),
      unary("atan", mpfr_atan, 5),
      binary("atan2", mpfr_atan2, 6, 2),
      binary("atan2pi", mpfr_atan2pi, 6, 2),
      unary("atanh", mpfr_atanh, 5),
      unary("atanpi", mpfr_atanpi, 5),
      unary("cbrt", mpfr_cbrt, 2),
      unary("ceil", mpfr_rint_ceil),
      exact("copysign", "copysign(x, y)", "xy", [](auto& in, auto&) { return std::copysign(in.x, in.y); }),
      unary("cos", mpfr_cos, 4),
      unary("cosh", mpfr_cosh, 4),
      unary("cospi", mpfr_cospi, 4),
      unary("erf", mpfr_erf, 16, 4),
      unary("erfc", erfc, 16, 4),
      unary("exp", mpfr_exp, 3),
      unary("exp10", mpfr_exp10, 3),
      unary("exp2", mpfr_exp2, 3),
      unary("expm1", mpfr_expm1, 3),
      unary("fabs", mpfr_abs),
      binary("fdim", mpfr_dim),
      unary("floor", mpfr_rint_floor),
      {"fma", "fma(x, y, z)", "xyz", fused},
      either_zero(binary("fmax", mpfr_max)),
      either_zero(binary("fmin", mpfr_min)),
      binary("fmod", mpfr_fmod),
      exact("fract", "fract(x, &real)", "x", fraction),
      as(unary("", mpfr_rint_floor), "fract_whole", "fract(x, &real), real"),
      exact("frexp", "frexp(x, &integer)", "x", frexp_fraction),
      integer(exact("frexp_exponent", "frexp(x, &integer), integer", "x", frexp_exponent)),
      binary("hypot", mpfr_hypot, 4, 2),
      integer(exact("ilogb", "ilogb(x)", "x", exponent_of)),
      with_integer("ldexp", mpfr_mul_2si),
      log_gamma_function(),
      as(log_gamma_function(), "lgamma_r", "lgamma_r(x, &integer)"),
      integer(exact("lgamma_r_sign", "lgamma_r(x, &integer), integer", "x", gamma_sign)),
      unary("log", mpfr_log, 3),
      unary("log10", mpfr_log10, 3),
      unary("log1p", mpfr_log1p, 2),
      unary("log2", mpfr_log2, 3),
      exact("logb", "logb(x)", "x", [](auto& in, auto&) { return std::logb(in.x); }),
      either_zero(exact("maxmag", "maxmag(x, y)", "xy", larger_magnitude)),
      either_zero(exact("minmag", "minmag(x, y)", "xy", smaller_magnitude)),
      exact("modf", "modf(x, &real)", "x", signed_fraction),
      as(unary("", mpfr_rint_trunc), "modf_whole", "modf(x, &real), real"),
      exact("nextafter", "nextafter(x, y)", "xy", neighbour),
      binary("pow", mpfr_pow, 16, 4),
      with_integer("pown", mpfr_pow_si, 16, 4),
      binary("powr", powr, 16, 4),
      binary("remainder", mpfr_remainder),
      as(binary("", mpfr_remainder), "remquo", "remquo(x, y, &integer)"),
      integer(exact("remquo_quotient", "remquo(x, y, &integer), integer", "xy", quotient_bits)),
      unary("rint", mpfr_rint_roundeven),
      with_integer("rootn", mpfr_rootn_si, 16, 4),
      unary("round", mpfr_rint_round),
      unary("rsqrt", rsqrt, 2, 1),
      unary("sin", mpfr_sin, 4),
      as(unary("", mpfr_sin, 4), "sincos", "sincos(x, &real)"),
      as(unary("", mpfr_cos, 4), "sincos_cosine", "sincos(x, &real), real"),
      unary("sinh", mpfr_sinh, 4),
      unary("sinpi", mpfr_sinpi, 4),
      unary("sqrt", mpfr_sqrt),
      unary("tan", mpfr_tan, 5),
      unary("tanh", mpfr_tanh, 5),
      unary("tanpi", mpfr_tanpi, 6),
      unary("tgamma", mpfr_gamma, 16, 4),
      unary("trunc", mpfr_rint_trunc),
  };
}

}  // namespace

const std::vector<Function>& maths_functions() {
  static const std::vector<Function> functions = list_functions();
  return functions;
}

const Function& maths_function(const std::string& name) {
  const auto found = std::ranges::find(maths_functions(), name, &Function::name);
  if (found == maths_functions().end()) throw std::invalid_argument("unknown maths function: " + name);
  return *found;
}

}  // namespace weft::test
