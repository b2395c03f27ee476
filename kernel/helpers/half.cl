// Conversions to and from half, for processors that have no instructions for them.
#include "helper.h"

#define HALF_SIGN 0x8000
#define HALF_INFINITY 0x7c00
#define HALF_QUIET_NAN 0x7e00

static float widen(ushort x) {
  const uint magnitude = x & ~HALF_SIGN;
  const uint sign = (uint)(x & HALF_SIGN) << 16;
  const uint shifted = magnitude << 13;
  if (magnitude >= HALF_INFINITY) return as_float(sign | shifted | as_uint(INFINITY));
  if (magnitude < 0x400) return as_float(sign | as_uint((int)magnitude * 0x1p-24f));
  return as_float(sign | (shifted + ((127 - 15) << 23)));
}

/// Converts to half with a single rounding, to nearest even.
static ushort narrow(double x) {
  const ushort sign = (as_ulong(x) >> 48) & HALF_SIGN;
  const double magnitude = __builtin_fabs(x);
  ushort bits;
  if (x != x) {
    bits = HALF_QUIET_NAN;
  } else if (magnitude >= 65520.0) {
    bits = HALF_INFINITY;
  } else if (magnitude < 0x1p-14) {
    // A subnormal result. One ulp of this sum is the smallest half, so the addition rounds and leaves the
    // result in the low bits.
    bits = as_ulong(magnitude + 0x1p28);
  } else {
    const int dropped = 52 - 10;
    const ulong rebased = as_ulong(magnitude) - ((ulong)(1023 - 15) << 52);
    bits = (rebased + (1UL << (dropped - 1)) - 1 + (rebased >> dropped & 1)) >> dropped;
  }
  return sign | bits;
}

/// Hides from LLVM that `bits` is a half. LLVM would otherwise turn masking the sign bit into `fabs`, which a
/// back end may lower to a call of this same helper.
static ushort opaque(volatile ushort bits) { return bits; }

float HELPER(__extendhfsf2)(half x) { return widen(opaque(as_ushort(x))); }
double HELPER(__extendhfdf2)(half x) { return widen(opaque(as_ushort(x))); }
half HELPER(__truncsfhf2)(float x) { return as_half(opaque(narrow(x))); }
half HELPER(__truncdfhf2)(double x) { return as_half(opaque(narrow(x))); }

// On ARMv7, these helpers take and return a half as an integer.
float HELPER(__gnu_h2f_ieee)(uint x) { return widen(x); }
ushort HELPER(__gnu_f2h_ieee)(float x) { return narrow(x); }
ushort HELPER(__aeabi_d2h)(double x) { return narrow(x); }
