// Floating-point numbers as integers, for operations that the hardware does not round correctly. WIDTH must
// be 1.
#pragma once

#include "../math/arithmetic.h"

/// An absolute value written as significand * 2^exponent.
typedef struct {
  ulong significand;
  int exponent;
} Unpacked;

// These tests read the bits, so they hold for subnormals even where those are flushed.
INLINE ugentype absolute_bits(gentype x) { return bits_of(x) & ~SIGN_BIT; }
INLINE bool is_ordinary(gentype x) { return absolute_bits(x) - 1 < bits_of(INF) - 1; }

/// `x` must be finite and nonzero. The highest set bit of the significand is HIDDEN_BIT.
INLINE Unpacked unpacked(gentype x) {
  const int field = absolute_bits(x) >> FRACTION_BITS;
  const ugentype significand = (bits_of(x) & (HIDDEN_BIT - 1)) | (field != 0 ? HIDDEN_BIT : 0);
  const int shift = __builtin_clzg(significand) - (BITS(TYPE) - 1 - FRACTION_BITS);
  return (Unpacked){significand << shift,
                    __builtin_elementwise_max(field, 1) - shift - EXPONENT_BIAS - FRACTION_BITS};
}

/// Rounds to nearest even. The significand must be nonzero and below 2^62. If it is inexact, it needs two
/// bits more than gentype has, and its lowest bit set.
INLINE gentype packed(Unpacked x, ugentype sign) {
  const int top = 63 - __builtin_clzl(x.significand);
  const int field = x.exponent + top + EXPONENT_BIAS;
  if (field > 2 * EXPONENT_BIAS) return from_bits(sign | bits_of(INF));
  const int dropped = __builtin_elementwise_min(top - FRACTION_BITS + (field < 1 ? 1 - field : 0), 63);
  const ulong kept =
      dropped <= 0 ? x.significand << -dropped
                   : (x.significand + (1UL << (dropped - 1)) - 1 + (x.significand >> dropped & 1)) >> dropped;
  // The hidden bit adds one to the exponent's field, and so does a carry from rounding.
  return from_bits(sign |
                   (((ugentype)__builtin_elementwise_max(field - 1, 0) << FRACTION_BITS) + (ugentype)kept));
}
