// Conversions between 64-bit integers and floating point, for which ARMv7 has no instructions.
#include "helper.h"

// The upper and lower 32 bits each convert exactly, so only the final addition rounds.
static double from_unsigned(ulong x) { return (uint)(x >> 32) * 0x1p32 + (uint)x; }
static double from_signed(long x) { return (int)(x >> 32) * 0x1p32 + (uint)x; }

/// Folds the low 11 bits, which conversion to double could round, into one sticky bit. The value then
/// converts to double exactly, so going on to float rounds only once.
static ulong with_sticky_bit(ulong x) {
  const ulong dropped = 0x7ff;
  return (x | ((x & dropped) + dropped)) & ~dropped;
}

static ulong to_unsigned(double x) {
  const uint high = x * 0x1p-32;
  return (ulong)high << 32 | (uint)(x - high * 0x1p32);
}

static long to_signed(double x) { return x < 0 ? -to_unsigned(-x) : to_unsigned(x); }

#define EXACT_IN_DOUBLE (1L << 53)

double HELPER(__aeabi_ul2d)(ulong x) { return from_unsigned(x); }
double HELPER(__aeabi_l2d)(long x) { return from_signed(x); }
float HELPER(__aeabi_ul2f)(ulong x) { return from_unsigned(x < EXACT_IN_DOUBLE ? x : with_sticky_bit(x)); }
float HELPER(__aeabi_l2f)(long x) {
  return from_signed(-EXACT_IN_DOUBLE < x && x < EXACT_IN_DOUBLE ? x : with_sticky_bit(x));
}

ulong HELPER(__aeabi_d2ulz)(double x) { return to_unsigned(x); }
long HELPER(__aeabi_d2lz)(double x) { return to_signed(x); }
ulong HELPER(__aeabi_f2ulz)(float x) { return to_unsigned(x); }
long HELPER(__aeabi_f2lz)(float x) { return to_signed(x); }
