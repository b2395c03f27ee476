// ldexp, frexp, ilogb and logb: the functions that read or change a number's exponent.
//
// For each TYPE in: float double
// For each WIDTH in: 1 2 3 4 8 16
#include "arithmetic.h"
#include "two_results.h"

OVERLOAD gentype ldexp(gentype x, intn exponent) {
  const igentype n = CONVERT(igentype, exponent);
  if (UNLIKELY_ANY((n <= -EXPONENT_BIAS) | (n > EXPONENT_BIAS))) {
    const Normalized parts = normalized(x);
    const igentype limit = 2 * EXPONENT_BIAS - 2;
    const igentype total = parts.exponent + clamped_integer(n, -2 * limit, 2 * limit);
    const gentype result = with_sign(scale(parts.mantissa, clamped_integer(total, -limit, limit)), x);
    return is_finite_nonzero(x) ? result : x;
  }
  return x * power_of_two(n);
}
#if WIDTH > 1
OVERLOAD gentype ldexp(gentype x, int exponent) { return ldexp(x, (intn)exponent); }
#endif

INLINE gentype split_exponent(gentype x, private intn* exponent) {
  const Normalized parts = normalized(x);
  const gentype fraction = with_sign(parts.mantissa * K(0.5), x);
  *exponent = CONVERT(intn, is_finite_nonzero(x) ? parts.exponent + 1 : 0);
  return is_finite_nonzero(x) ? fraction : x;
}
WITH_SECOND_RESULT(frexp, split_exponent, intn)

OVERLOAD intn ilogb(gentype x) {
  const igentype exponent = normalized(x).exponent;
  const igentype unless_zero = is_nan(x) ? (igentype)FP_ILOGBNAN : (igentype)INT_MAX;
  const igentype special = x == K(0) ? (igentype)FP_ILOGB0 : unless_zero;
  return CONVERT(intn, is_finite_nonzero(x) ? exponent : special);
}

OVERLOAD gentype logb(gentype x) {
  const gentype exponent = to_floating(normalized(x).exponent);
  const gentype special = x == K(0) ? -INF : magnitude(x);
  return is_finite_nonzero(x) ? exponent : special;
}
