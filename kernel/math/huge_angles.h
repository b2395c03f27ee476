// Payne-Hanek argument reduction modulo pi/2, for huge angles.
//
// In the product x * 2/pi, the leading bits of 2/pi contribute only full turns, and the trailing bits are
// negligible. So only a window of 192 bits is needed, whose position depends on the exponent of x.
#pragma once

#include "trig.h"

INLINE ulong high_product(ulong a, ulong b) { return (unsigned _BitInt(128))a * b >> 64; }

/// Returns 64 bits of two_over_pi, starting at bit `position`.
INLINE ulong window(uint position) {
  const uint word = position / 64, bit = position % 64;
  return two_over_pi[word] << bit | two_over_pi[word + 1] >> 1 >> (63 - bit);
}

/// Returns the reduced angle, and stores the nearest multiple of pi/2, modulo 4, in `quadrant`. `x` must be
/// finite and at least 1.
INLINE sgentype reduce_huge_angle(sgentype x, private int* quadrant) {
  // Both are as a double has them.
  const ulong bits = AS(UNSIGNED(TYPE), x);
  const ulong mantissa = ((bits & (HIDDEN_BIT - 1)) | HIDDEN_BIT) << (52 - FRACTION_BITS);
  const int ulp_exponent = (int)(bits >> FRACTION_BITS) - EXPONENT_BIAS - 52;
  const uint start = ulp_exponent + 62;

  // Compute x * 2/pi modulo 4 in fixed point, with 2 integer bits and 126 fraction bits.
  const ulong middle = mantissa * window(start + 64);
  ulong low = middle + high_product(mantissa, window(start + 128));
  ulong high = mantissa * window(start) + high_product(mantissa, window(start + 64)) + (low < middle);
  *quadrant = (high + (1UL << 61)) >> 62;

  // Take the distance to the nearest integer. It is at least 2^-62 for every double, so `high` is nonzero.
  const ulong negative = (long)(high << 2) >> 63;
  high = (high << 2 | low >> 62) ^ negative;
  low = low << 2 ^ negative;
  const int zeros = __builtin_clzl(high);
  const ulong leading = high << zeros | low >> (64 - zeros);
  const sgentype unit = AS(sgentype, (UNSIGNED(TYPE))((negative & SIGN_BIT) |
                                                      (ulong)(EXPONENT_BIAS - 62 - zeros) << FRACTION_BITS));
  return (long)(high_product(leading, quarter_pi_bits) >> 1) * unit;
}

/// Returns sin(abs_x + quadrant * pi/2). The result is valid only in lanes where abs_x >= 1.
static RARE gentype sin_of_huge(gentype abs_x, int quadrant) {
  const gentype usable = ((abs_x >= K(1)) & (abs_x < INF)) ? abs_x : K(1);
  gentype rest = 0;
  igentype count = 0;
#pragma nounroll
  for (int lane = 0; lane < WIDTH; ++lane) {
    int own_count;
    LANE(rest, lane) = reduce_huge_angle(LANE(usable, lane), &own_count);
    LANE(count, lane) = own_count + quadrant;
  }
  return abs_x < INF ? sin_cos_of((ReducedAngle){rest, count}).sine : NOT_A_NUMBER;
}
