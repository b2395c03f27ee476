// Conversions to and from the bits of a half, for a GPU whose own may flush subnormals or round otherwise.
#include "overloads.h"

#define HALF_SIGN 0x8000
#define HALF_INFINITY 0x7c00
#define HALF_QUIET_NAN 0x7e00
#define REBIAS ((127 - 15) << 23)

float __weft_widen_half(uint x) {
  const uint magnitude = x & ~HALF_SIGN;
  const uint bits = magnitude >= HALF_INFINITY ? magnitude << 13 | as_uint(INFINITY)
                    : magnitude < 0x400        ? as_uint((int)magnitude * 0x1p-24f)
                                               : (magnitude << 13) + REBIAS;
  return as_float((x & HALF_SIGN) << 16 | bits);
}

uint __weft_narrow_to_half(float x) {
  const uint magnitude = as_uint(x) & 0x7fffffff;
  // One ulp of this sum is the smallest half, so the addition rounds and leaves the result in the low bits.
  const uint subnormal = as_uint(as_float(magnitude) + 0.5f) - as_uint(0.5f);
  const uint normal = (magnitude - REBIAS + 0xfff + (magnitude >> 13 & 1)) >> 13;
  const uint bits = magnitude > as_uint(INFINITY)    ? HALF_QUIET_NAN
                    : magnitude >= as_uint(65520.0f) ? HALF_INFINITY
                    : magnitude < as_uint(0x1p-14f)  ? subnormal
                                                     : normal;
  return (as_uint(x) >> 16 & HALF_SIGN) | bits;
}

/// Truncates to a float's precision, and sets the last bit if that was inexact. Rounding the result to half
/// then equals a single rounding.
float __weft_round_to_odd_float(double x) {
  const ulong last = 1UL << (52 - 23), lost = as_ulong(x) & (last - 1);
  return (float)as_double((as_ulong(x) - lost) | (lost != 0 ? last : 0));
}
