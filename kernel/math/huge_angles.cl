// Payne and Hanek's reduction of an angle modulo pi/2.
//
// In x * 2/pi, the early bits of 2/pi add only whole turns, and the late ones too little to matter. That
// leaves a window of 192 bits, chosen by the exponent of x.
#define TYPE double
#define WIDTH 1
#include "trig.h"

/// The 64 bits of the table from `position` on.
static ulong window(uint position) {
  const uint word = position / 64, bit = position % 64;
  return two_over_pi[word] << bit | two_over_pi[word + 1] >> 1 >> (63 - bit);
}

double2 __weft_reduce_huge_angle(double x) {
  if (!(x >= 0.5 && x < INF)) return (double2)(x < INF ? x : NOT_A_NUMBER, 0);
  const ulong mantissa = (bits_of(x) & (HIDDEN_BIT - 1)) | HIDDEN_BIT;
  const uint start = (bits_of(x) >> FRACTION_BITS) - EXPONENT_BIAS - FRACTION_BITS + 62;

  // The count of right angles, with 2 bits before the point and 126 after it.
  const ulong middle = mantissa * window(start + 64);
  ulong low = middle + mul_hi(mantissa, window(start + 128));
  ulong high = mantissa * window(start) + mul_hi(mantissa, window(start + 64)) + (low < middle);
  const int right_angles = (high + (1UL << 61)) >> 62;

  // The distance to the nearest whole count. No double comes closer than 2^-62, so `high` is not zero.
  const ulong negative = (long)(high << 2) >> 63;
  high = (high << 2 | low >> 62) ^ negative;
  low = low << 2 ^ negative;
  const int zeros = clz(high);
  const ulong leading = high << zeros | low >> (64 - zeros);
  const double rest = (long)(mul_hi(leading, quarter_pi_bits) >> 1) * power_of_two(-62 - zeros);
  return (double2)(negative ? -rest : rest, right_angles);
}
