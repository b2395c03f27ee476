// Integer division for 32-bit processors. They have no 64-bit divide instruction, and some ARMv7 processors
// have no 32-bit one either.
#include "helper.h"

/// Shift-and-subtract division, with one iteration per bit of the quotient.
static ulong quotient(ulong x, ulong divisor) {
  if (x < divisor) return 0;
  if (x <= UINT_MAX) return (uint)x / (uint)divisor;
  const int shift = __builtin_clzg(divisor) - __builtin_clzg(x);
  divisor <<= shift;
  ulong result = 0;
#pragma nounroll
  for (int i = 0; i <= shift; ++i, divisor >>= 1) {
    const bool fits = x >= divisor;
    x -= fits ? divisor : 0;
    result = result << 1 | fits;
  }
  return result;
}

static ulong magnitude(long x) { return x < 0 ? -(ulong)x : (ulong)x; }

static ulong signed_quotient(long x, long y) {
  const ulong result = quotient(magnitude(x), magnitude(y));
  return (x < 0) != (y < 0) ? -result : result;
}

ulong HELPER(__udivdi3)(ulong x, ulong y) { return quotient(x, y); }
ulong HELPER(__umoddi3)(ulong x, ulong y) { return x - quotient(x, y) * y; }
long HELPER(__divdi3)(long x, long y) { return signed_quotient(x, y); }
long HELPER(__moddi3)(long x, long y) { return x - signed_quotient(x, y) * y; }

// The ARM EABI's divmod functions return both the quotient and the remainder.
static ulong2 with_remainder(ulong x, ulong y, ulong q) { return (ulong2)(q, x - q * y); }
ulong2 HELPER(__aeabi_uldivmod)(ulong x, ulong y) { return with_remainder(x, y, quotient(x, y)); }
ulong2 HELPER(__aeabi_ldivmod)(long x, long y) { return with_remainder(x, y, signed_quotient(x, y)); }

// 32-bit division through double is exact: a fractional quotient is too far from the next integer to be
// rounded up to it.
static uint2 with_remainder_32(uint x, uint y, uint q) { return (uint2)(q, x - q * y); }
uint HELPER(__aeabi_uidiv)(uint x, uint y) { return (double)x / y; }
int HELPER(__aeabi_idiv)(int x, int y) { return (double)x / y; }
uint2 HELPER(__aeabi_uidivmod)(uint x, uint y) { return with_remainder_32(x, y, (uint)((double)x / y)); }
uint2 HELPER(__aeabi_idivmod)(int x, int y) { return with_remainder_32(x, y, (int)((double)x / y)); }
