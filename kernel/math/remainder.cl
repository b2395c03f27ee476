// fmod, remainder and remquo. Their results are exact.
//
// For each TYPE in: float double
// For each WIDTH in: 1 2 3 4 8 16
#include "rounding.h"

/// The result of a division: the remainder, and the low bits of the quotient.
typedef struct {
  gentype remainder;
  ugentype quotient;
} Division;

/// The number of quotient bits that one step of long division produces, with and without FMA.
#define FUSED_STEP (FRACTION_BITS - 3)
#define UNFUSED_STEP (FRACTION_BITS / 2 - 3)

/// Corrects a division whose quotient may be too large by one. The quotient is rounded down, or to nearest
/// even if `to_nearest`.
INLINE Division round_quotient(Division division, gentype y, bool to_nearest) {
  const mask over = division.remainder < K(0);
  const Division down = {division.remainder + (over ? y : K(0)),
                         division.quotient - (over ? (ugentype)1 : 0)};
  if (!to_nearest) return down;
  const gentype excess = y - down.remainder;
  const mask up = (down.remainder > excess) | ((down.remainder == excess) & ((down.quotient & 1) != 0));
  return (Division){up ? -excess : down.remainder, down.quotient + (up ? (ugentype)1 : 0)};
}

/// Divides the mantissas by long division, with many quotient bits per step.
INLINE Division long_division(gentype x, gentype y, bool to_nearest) {
  const Normalized dividend = normalized(x), divisor = normalized(y);
  const mask needed = magnitude_at_least(x, y) & (x < INF) & is_finite_nonzero(y);
  const gentype inverse = K(1) / divisor.mantissa;
  const Pair parts = split_significand(divisor.mantissa);
  const igentype most = __weft_has_fma() ? FUSED_STEP : UNFUSED_STEP;

  Division division = {dividend.mantissa, 0};
  igentype bits_left = needed ? dividend.exponent - divisor.exponent : 0;
  do {
    const igentype step = __builtin_elementwise_min(bits_left, most);
    const gentype shifted = division.remainder * power_of_two(step);
    const Integral digit = nearest_to_product(shifted, inverse);
    division.remainder = __weft_has_fma() ? fused(-digit.real, divisor.mantissa, shifted)
                                          : shifted - digit.real * parts.high - digit.real * parts.low;
    division.quotient = (division.quotient << AS(ugentype, step)) + AS(ugentype, digit.integer);
    bits_left -= step;
  } while (ANY(bits_left > 0));

  division = round_quotient(division, divisor.mantissa, to_nearest);
  const gentype remainder = scale(division.remainder, divisor.exponent);
  const Division trivial = round_quotient((Division){x < y ? x : NOT_A_NUMBER, 0}, y, to_nearest);
  return (Division){needed ? remainder : trivial.remainder, needed ? division.quotient : trivial.quotient};
}

/// Divides two non-negative numbers. If the result is undefined, the remainder is a NaN and the quotient is
/// 0.
INLINE Division divide(gentype x, gentype y, bool to_nearest) {
  if (!__weft_has_fma()) return long_division(x, y, to_nearest);
  const gentype quotient = x / y;
  const Integral n = nearest_integer(quotient);
  const Division quick =
      round_quotient((Division){fused(-n.real, y, x), AS(ugentype, n.integer)}, y, to_nearest);
  // A tiny divisor needs the slow path: the remainder could be subnormal, and flushing it would hide its
  // sign.
  const mask moderate = (y > SMALLEST_NORMAL * TWO_TO_THE(FRACTION_BITS + 1)) & (y < INF);
  return UNLIKELY_ANY(!((quotient < TWO_TO_THE(FUSED_STEP)) & moderate)) ? long_division(x, y, to_nearest)
                                                                         : quick;
}

OVERLOAD gentype fmod(gentype x, gentype y) {
  return flip_sign(divide(magnitude(x), magnitude(y), false).remainder, sign_of(x));
}

/// Implements remquo: the quotient is rounded to nearest even, and its sign and low 7 bits are stored.
INLINE gentype nearest_remainder(gentype x, gentype y, private intn* quotient) {
  const Division division = divide(magnitude(x), magnitude(y), true);
  const igentype count = AS(igentype, division.quotient & 0x7f);
  *quotient = CONVERT(intn, has_sign(x) ^ has_sign(y) ? -count : count);
  return flip_sign(division.remainder, sign_of(x));
}

OVERLOAD gentype remainder(gentype x, gentype y) {
  intn unused;
  return nearest_remainder(x, y, &unused);
}

#define REMQUO(space)                                                   \
  OVERLOAD gentype remquo(gentype x, gentype y, space intn* quotient) { \
    intn bits;                                                          \
    const gentype result = nearest_remainder(x, y, &bits);              \
    *quotient = bits;                                                   \
    return result;                                                      \
  }
FOR_EACH_WRITABLE_SPACE(REMQUO)
