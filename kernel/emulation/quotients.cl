// Division and square roots for a target whose own are only approximate. The compiler links these after it
// has optimised a kernel, so in this file alone `/` and square_root are the target's instructions.
//
// An exact result starts as the target's estimate. Its residual then proves that it is correctly rounded, or
// else long division replaces it.
//
// For each TYPE in: float double
#define WIDTH 1
#include "unpacked.h"

#define NAMED(name) PASTE(name, TYPE)

/// Above this, no part of a residual can underflow.
#define TINY TWO_TO_THE(2 * FRACTION_BITS + 4 - EXPONENT_BIAS)

/// The distance from `x` to its neighbour towards zero.
INLINE gentype step_below(gentype x) {
  return from_bits((absolute_bits(x) - 1) & bits_of(INF)) * TWO_TO_THE(-FRACTION_BITS);
}

INLINE gentype long_quotient(gentype x, gentype y) {
  const ugentype sign = sign_of(x) ^ sign_of(y);
  if (!is_ordinary(x) || !is_ordinary(y)) {
    if (is_nan(x) || is_nan(y) || absolute_bits(x) == absolute_bits(y)) return NOT_A_NUMBER;
    return from_bits(absolute_bits(x) > absolute_bits(y) ? sign | bits_of(INF) : sign);
  }
  const Unpacked dividend = unpacked(x), divisor = unpacked(y);
  const int digits = FRACTION_BITS + 4;
  ugentype rest = dividend.significand, quotient = 0;
#pragma nounroll
  for (int i = 0; i < digits; ++i) {
    const bool fits = rest >= (ugentype)divisor.significand;
    quotient = 2 * quotient + fits;
    rest = 2 * (fits ? rest - (ugentype)divisor.significand : rest);
  }
  return packed((Unpacked){quotient | (rest != 0), dividend.exponent - divisor.exponent - digits + 1}, sign);
}

INLINE bool is_nearest_quotient(gentype quotient, gentype x, gentype y) {
  const gentype least =
      __builtin_elementwise_min(__builtin_elementwise_min(magnitude(x), magnitude(y)), magnitude(quotient));
  const bool is_close = magnitude(residual(x, quotient, y)) < magnitude(y) * (step_below(quotient) * K(0.5));
  return is_close && least > TINY;
}

gentype NAMED(__weft_exact_divide_)(gentype x, gentype y) {
  const gentype inverse = K(1) / y;
  gentype quotient = BY_TYPE(x * inverse, x / y);
  // Many GPUs round a quotient of doubles correctly, and none a quotient of floats.
  if (BITS(TYPE) == 64 && is_nearest_quotient(quotient, x, y)) return quotient;
  quotient = mul_add(residual(x, quotient, y), inverse, quotient);
  return is_nearest_quotient(quotient, x, y) ? quotient : long_quotient(x, y);
}

INLINE gentype long_root(gentype x) {
  if (absolute_bits(x) == 0 || x == INF) return x;
  if (bits_of(x) > bits_of(INF)) return NOT_A_NUMBER;
  const Unpacked radicand = unpacked(x);
  const int odd = (radicand.exponent + FRACTION_BITS) & 1;
  const int digits = FRACTION_BITS + 3;
  // Both are fixed-point numbers whose unit is 2^(digits - 1).
  ugentype rest = radicand.significand << (2 + odd), root = 0;
#pragma nounroll
  for (ugentype digit = (ugentype)1 << (digits - 1); digit != 0; digit /= 2) {
    const bool fits = rest >= 2 * root + digit;
    rest = 2 * (fits ? rest - (2 * root + digit) : rest);
    root |= fits ? digit : 0;
  }
  return packed((Unpacked){root | (rest != 0), ((radicand.exponent + FRACTION_BITS) >> 1) - digits + 1}, 0);
}

INLINE bool is_nearest_root(gentype root, gentype x) {
  return magnitude(residual(x, root, root)) < root * step_below(root) && x > TINY;
}

gentype NAMED(__weft_exact_sqrt_)(gentype x) {
  const gentype inverse = RSQRT_ESTIMATE(x);
  gentype root = BY_TYPE(x * inverse, square_root(x));
  if (BITS(TYPE) == 64 && is_nearest_root(root, x)) return root;
  root = mul_add(residual(x, root, root), K(0.5) * inverse, root);
  return is_nearest_root(root, x) ? root : long_root(x);
}

#if BITS(TYPE) == 32

/// The target promises an accurate quotient only for divisors from 2^-126 to 2^126.
INLINE float scale_for(float divisor) {
  return magnitude(divisor) > 0x1p96f ? 0x1p-32f : magnitude(divisor) < 0x1p-96f ? 0x1p32f : 1.0f;
}

/// Within 2.5 ulp.
float __weft_quick_divide_float(float x, float y) { return (x * scale_for(y)) / (y * scale_for(y)); }

/// Within little more than half an ulp, unless the residual underflows. That is enough for the other
/// built-ins.
float __weft_close_divide_float(float x, float y) {
  const float dividend = x * scale_for(y), divisor = y * scale_for(y);
  const float inverse = 1.0f / divisor, rough = dividend * inverse;
  const float refined = mul_add(residual(dividend, rough, divisor), inverse, rough);
  return magnitude(refined) > 0.0f && is_finite(refined) ? refined : rough;
}

/// Within 3 ulp, if the estimate has at least 14 bits.
float __weft_quick_sqrt_float(float x) {
  const float inverse = RSQRT_ESTIMATE(x), root = x * inverse;
  const float refined = mul_add(0.5f * root, mul_add(-root, inverse, 1.0f), root);
  // The estimate may have taken a subnormal for zero.
  return inverse == 0.0f ? INF : is_infinite(inverse) ? from_bits(sign_of(x)) : refined;
}

#endif
