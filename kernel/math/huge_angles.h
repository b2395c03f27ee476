// Payne and Hanek's reduction of an angle modulo pi/2.
//
// In x * 2/pi, the early bits of 2/pi add only whole turns, and the late ones too little to matter. That
// leaves a window of 192 bits, chosen by the exponent of x.
#pragma once

#include "trig.h"

INLINE ulong high_product(ulong a, ulong b) { return (unsigned _BitInt(128))a * b >> 64; }

/// The 64 bits of the table from `position` on.
INLINE ulong window(uint position) {
  const uint word = position / 64, bit = position % 64;
  return two_over_pi[word] << bit | two_over_pi[word + 1] >> 1 >> (63 - bit);
}

/// Returns the rest of an angle, and stores its count of right angles modulo 4. Needs a finite x >= 1.
INLINE double reduce_huge_angle(double x, private int* right_angles) {
  const ulong mantissa = (as_ulong(x) & ((1UL << 52) - 1)) | 1UL << 52;
  const int last_place = (int)(as_ulong(x) >> 52) - 1075;
  const uint start = last_place + 62;

  // The count of right angles, with 2 bits before the point and 126 after it.
  const ulong middle = mantissa * window(start + 64);
  ulong low = middle + high_product(mantissa, window(start + 128));
  ulong high = mantissa * window(start) + high_product(mantissa, window(start + 64)) + (low < middle);
  *right_angles = (high + (1UL << 61)) >> 62;

  // The distance to the nearest whole count. No double comes closer than 2^-62, so `high` is not zero.
  const ulong negative = (long)(high << 2) >> 63;
  high = (high << 2 | low >> 62) ^ negative;
  low = low << 2 ^ negative;
  const int zeros = __builtin_clzl(high);
  const ulong leading = high << zeros | low >> (64 - zeros);
  const double unit = as_double(negative << 63 | (ulong)(1023 - 62 - zeros) << 52);
  return (long)(high_product(leading, quarter_pi_bits) >> 1) * unit;
}

/// sin(size + right_angles * pi/2), in the lanes where the size is at least 1.
static RARE gentype sin_of_huge(gentype size, int right_angles) {
  const gentype usable = ((size >= K(1)) & (size < INF)) ? size : K(1);
  gentype rest = 0;
  igentype count = 0;
#pragma nounroll
  for (int lane = 0; lane < WIDTH; ++lane) {
    int own_count;
    LANE(rest, lane) = reduce_huge_angle(LANE(usable, lane), &own_count);
    LANE(count, lane) = own_count + right_angles;
  }
  return size < INF ? direction_of((ReducedAngle){rest, count}).sine : NOT_A_NUMBER;
}
