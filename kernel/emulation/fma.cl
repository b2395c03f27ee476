// fma of floats in integer arithmetic, for a target with neither an FMA instruction nor doubles.
#define TYPE float
#define WIDTH 1
#include "unpacked.h"

/// Returns `x` in units of 2^exponent, with the lowest bit set if any were lost.
INLINE long aligned(Unpacked x, int exponent, uint sign) {
  const int shift = __builtin_elementwise_min(exponent - x.exponent, 63);
  const long value = x.significand >> shift | (x.significand >> shift << shift != x.significand);
  return sign != 0 ? -value : value;
}

float __weft_fma_in_integers(float a, float b, float c) {
  if (!is_ordinary(a) || !is_ordinary(b)) return a * b + c;
  if (!is_finite(c)) return c;
  const uint sign = sign_of(a) ^ sign_of(b);
  const Unpacked x = unpacked(a), y = unpacked(b);
  // Both terms are moved up to about bit 60. One that loses bits below is then too small to cancel the other.
  const Unpacked product = {x.significand * y.significand << 13, x.exponent + y.exponent - 13};
  if (absolute_bits(c) == 0) return packed(product, sign);
  const Unpacked z = unpacked(c), addend = {z.significand << 37, z.exponent - 37};
  const int exponent = __builtin_elementwise_max(product.exponent, addend.exponent);
  const long sum = aligned(product, exponent, sign) + aligned(addend, exponent, sign_of(c));
  return sum == 0 ? 0.0f : packed((Unpacked){sum < 0 ? -sum : sum, exponent}, sum < 0 ? SIGN_BIT : 0);
}
