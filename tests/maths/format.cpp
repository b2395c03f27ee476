#include "format.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace weft::test {

double Format::largest() const { return std::ldexp(2 - std::ldexp(2, -precision), max_exponent); }
double Format::smallest_normal() const { return std::ldexp(1, 1 - max_exponent); }
double Format::smallest() const { return std::ldexp(1, 2 - max_exponent - precision); }

/// Returns the base-2 exponent of one ulp, for numbers in [2^exponent, 2^(exponent + 1)).
int Format::ulp_exponent(long exponent) const {
  return static_cast<int>(std::clamp<long>(exponent, 1 - max_exponent, max_exponent)) - precision + 1;
}

double Format::from_bits(uint64_t bits) const {
  const uint64_t hidden = uint64_t{1} << (precision - 1);
  const uint64_t fraction = bits % hidden;
  const int exponent = static_cast<int>(bits / hidden % (2 * max_exponent + 2)) - max_exponent;
  double size = std::ldexp(exponent == -max_exponent ? fraction : fraction + hidden, ulp_exponent(exponent));
  if (exponent > max_exponent) size = fraction == 0 ? INFINITY : NAN;
  return (bits >> (8 * bytes - 1) & 1) != 0 ? -size : size;
}

uint64_t Format::to_bits(double value) const {
  const uint64_t hidden = uint64_t{1} << (precision - 1);
  const uint64_t sign = uint64_t{std::signbit(value)} << (8 * bytes - 1);
  if (!std::isfinite(value))
    return sign | (2 * max_exponent + 1) * hidden | (std::isnan(value) ? hidden / 2 : 0);
  const int exponent = std::max(std::ilogb(value), 1 - max_exponent);
  const auto mantissa = static_cast<uint64_t>(std::ldexp(std::abs(value), -ulp_exponent(exponent)));
  return sign | ((exponent + max_exponent - 1) * hidden + mantissa);
}

double Format::nearest(double value) const {
  if (!std::isfinite(value)) return value;
  const int place = ulp_exponent(std::ilogb(value));
  const double rounded = std::ldexp(std::nearbyint(std::ldexp(value, -place)), place);
  return std::abs(rounded) > largest() ? std::copysign(INFINITY, value) : rounded;
}

double Format::nearest(mpfr_srcptr value) const {
  if (!mpfr_regular_p(value)) return mpfr_get_d(value, MPFR_RNDN);
  const int place = ulp_exponent(mpfr_get_exp(value) - 1);
  Real units(0, mpfr_get_prec(value));
  mpfr_mul_2si(units, value, -place, MPFR_RNDN);
  mpfr_rint(units, units, MPFR_RNDN);
  return nearest(std::ldexp(mpfr_get_d(units, MPFR_RNDN), place));
}

double Format::next(double value, double target) const {
  if (std::isnan(value) || std::isnan(target)) return NAN;
  if (value == target) return target;
  if (value == 0) return std::copysign(smallest(), target);
  return from_bits(to_bits(value) + ((target > value) == (value > 0) ? 1 : -1));
}

std::vector<uint8_t> Format::encode(const std::vector<double>& values) const {
  std::vector<uint8_t> encoded(values.size() * bytes);
  for (size_t i = 0; i < values.size(); ++i) {
    const uint64_t bits = to_bits(values[i]);
    std::memcpy(&encoded[i * bytes], &bits, bytes);
  }
  return encoded;
}

std::vector<double> Format::decode(const std::vector<uint8_t>& encoded) const {
  std::vector<double> values(encoded.size() / bytes);
  for (size_t i = 0; i < values.size(); ++i) {
    uint64_t bits = 0;
    std::memcpy(&bits, &encoded[i * bytes], bytes);
    values[i] = from_bits(bits);
  }
  return values;
}

double Format::ulps(double result, mpfr_srcptr exact, double at_least) const {
  if (std::isnan(result)) return INFINITY;
  if (std::isinf(result) && result == nearest(exact)) return 0;
  // If the result overflowed but should be finite, measure it as 2^(max_exponent + 1).
  Real error(result);
  if (std::isinf(result)) mpfr_set_si_2exp(error, result > 0 ? 1 : -1, max_exponent + 1, MPFR_RNDN);
  mpfr_sub(error, error, exact, MPFR_RNDN);
  const long exponent = mpfr_zero_p(exact) ? -max_exponent : mpfr_get_exp(exact) - 1;
  mpfr_mul_2si(error, error, -ulp_exponent(std::max<long>(exponent, std::ilogb(at_least))), MPFR_RNDN);
  return std::abs(mpfr_get_d(error, MPFR_RNDN));
}

}  // namespace weft::test
