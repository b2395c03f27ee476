// Division of integers twice as wide as an address, and of narrower ones where there is no instruction.
#include "helper.h"

#ifdef __SIZEOF_INT128__
typedef __int128 Signed;
typedef unsigned __int128 Unsigned;
#else
typedef long Signed;
typedef ulong Unsigned;
#endif

#define HALF_BITS (8 * (int)sizeof(size_t))

static int leading_zeros(Unsigned x) {
  const size_t high = x >> HALF_BITS;
  return high != 0 ? __builtin_clzg(high) : HALF_BITS + __builtin_clzg((size_t)x, HALF_BITS);
}

/// Long division, with one step for each bit of the quotient.
static Unsigned quotient(Unsigned x, Unsigned divisor) {
  if ((x | divisor) >> HALF_BITS == 0) return (size_t)x / (size_t)divisor;
  if (x < divisor) return 0;
  const int shift = leading_zeros(divisor) - leading_zeros(x);
  divisor <<= shift;
  Unsigned result = 0;
#pragma nounroll
  for (int i = 0; i <= shift; ++i, divisor >>= 1) {
    const bool fits = x >= divisor;
    x -= fits ? divisor : 0;
    result = result << 1 | fits;
  }
  return result;
}

static Unsigned magnitude(Signed x) { return x < 0 ? -(Unsigned)x : (Unsigned)x; }

static Unsigned signed_quotient(Signed x, Signed y) {
  const Unsigned result = quotient(magnitude(x), magnitude(y));
  return (x < 0) != (y < 0) ? -result : result;
}

static Unsigned rest(Unsigned x, Unsigned y) { return x - quotient(x, y) * y; }
static Unsigned signed_rest(Signed x, Signed y) { return x - signed_quotient(x, y) * y; }

#ifdef __SIZEOF_INT128__

/// Win64 passes such integers by address, and returns them as vectors.
#define DIVISION(name, result)                                                            \
  Unsigned HELPER(name##ti3)(Unsigned x, Unsigned y) { return result(x, y); }             \
  ulong2 HELPER(win64##name##ti3)(const private Unsigned* x, const private Unsigned* y) { \
    return as_ulong2(result(*x, *y));                                                     \
  }

#else

#define DIVISION(name, result) \
  Unsigned HELPER(name##di3)(Unsigned x, Unsigned y) { return result(x, y); }

// ARM's helpers return the quotient and the remainder together.
static ulong2 with_rest(ulong x, ulong y, ulong q) { return (ulong2)(q, x - q * y); }
ulong2 HELPER(__aeabi_uldivmod)(ulong x, ulong y) { return with_rest(x, y, quotient(x, y)); }
ulong2 HELPER(__aeabi_ldivmod)(long x, long y) { return with_rest(x, y, signed_quotient(x, y)); }

// A quotient of 32-bit integers is too far from the next whole number for a double's rounding to reach it.
static uint2 narrow_with_rest(uint x, uint y, uint q) { return (uint2)(q, x - q * y); }
uint HELPER(__aeabi_uidiv)(uint x, uint y) { return (double)x / y; }
int HELPER(__aeabi_idiv)(int x, int y) { return (double)x / y; }
uint2 HELPER(__aeabi_uidivmod)(uint x, uint y) { return narrow_with_rest(x, y, (uint)((double)x / y)); }
uint2 HELPER(__aeabi_idivmod)(int x, int y) { return narrow_with_rest(x, y, (int)((double)x / y)); }

#endif

DIVISION(__udiv, quotient)
DIVISION(__umod, rest)
DIVISION(__div, signed_quotient)
DIVISION(__mod, signed_rest)
