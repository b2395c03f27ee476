// rsqrt, hypot and cbrt.
//
// For each TYPE in: float double
// For each WIDTH in: 1 2 3 4 8 16
#include "arithmetic.h"

OVERLOAD gentype rsqrt(gentype x) {
  if (!__weft_has_fine_estimates()) return K(1) / square_root(x);
  // With r = 1 - x y^2, the result is y (1 - r)^(-1/2). This takes the start of that series.
  const gentype y = RSQRT_ESTIMATE(x);
  gentype r = mul_add(-x * y, y, K(1));
  // An estimate of zero or infinity is right already, and its NaN must not spread.
  r = r < K(1) ? r : K(1);
  const gentype series = BY_TYPE((gentype)0.5f, mul_add(mul_add(r, K(5.0 / 16), K(3.0 / 8)), r, K(0.5)));
  return mul_add(y * series, r, y);
}

OVERLOAD gentype hypot(gentype x, gentype y) {
  // Scale both arguments by the larger one's power of two, so that the squares stay in range.
  const gentype larger =
      clamped(at_least(magnitude(x), magnitude(y)), SMALLEST_NORMAL, TWO_TO_THE(EXPONENT_BIAS - 1));
  const ugentype unit = bits_of(larger) & bits_of(INF);
  const gentype inverse = from_bits(2 * bits_of(K(1)) - unit);
  const gentype a = x * inverse, b = y * inverse;
  const gentype result = square_root(mul_add(a, a, b * b)) * from_bits(unit);
  return is_infinite(x) | is_infinite(y) ? INF : result;
}

/// Approximates x^(-1/3) within 3.5%. A number's bit pattern is nearly linear in its logarithm, so dividing
/// the pattern by -3 and adding an offset gives the estimate.
INLINE gentype estimate_inverse_cbrt(gentype x) {
  const int dropped = BITS(TYPE) - 32;
  const float offset = (4.0 / 3 * EXPONENT_BIAS - 0.066) * (1 << (FRACTION_BITS - dropped));
  const floatn top = CONVERT(floatn, CONVERT(intn, bits_of(x) >> dropped));
  return from_bits(CONVERT(ugentype, CONVERT(intn, offset - top * (1.0f / 3))) << dropped);
}

OVERLOAD gentype cbrt(gentype x) {
  // Scale the argument towards 1, so that the cubes below neither overflow nor underflow.
  const mask small = magnitude(x) < K(1);
  const gentype a = magnitude(x) * (small ? (gentype)0x1p90f : K(0x1p-90));

  // With r = 1 - a y^3, the inverse cube root is y (1 - r)^(-1/3). Each step refines y with the first terms
  // of that series.
  gentype y = estimate_inverse_cbrt(a);
  gentype r = mul_add(-a * y, y * y, K(1));
  y = mul_add(mul_add(mul_add(r, K(14.0 / 81), K(2.0 / 9)), r, K(1.0 / 3)), r * y, y);
  if (BITS(TYPE) == 64) {
    r = mul_add(-a * y, y * y, K(1));
    y = mul_add(r, y * K(1.0 / 3), y);
  }
  // Finish with one Newton step on the cube root itself.
  const gentype square = y * y;
  const gentype rough = a * square;
  const gentype root = mul_add(mul_add(-rough, rough * rough, a), square * K(1.0 / 3), rough);
  const gentype result = with_sign(root * (small ? (gentype)0x1p-30f : K(0x1p30)), x);
  return is_finite_nonzero(x) ? result : x;
}
