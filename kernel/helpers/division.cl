// Division of integers twice as wide as an address.
#include "helper.h"

#ifdef __SIZEOF_INT128__
typedef __int128 Signed;
typedef unsigned __int128 Unsigned;
#define WIDE_HELPER(name) HELPER(name##ti3)
#else
typedef long Signed;
typedef ulong Unsigned;
#define WIDE_HELPER(name) HELPER(name##di3)
#endif

/// Long division, a bit at a time. The quotient's bits enter `x` as the dividend's leave it.
static Unsigned quotient(Unsigned x, Unsigned divisor) {
  const int bits = 8 * sizeof x;
  Unsigned rest = 0;
#pragma nounroll
  for (int i = 0; i < bits; ++i) {
    rest = rest << 1 | x >> (bits - 1);
    x <<= 1;
    if (rest >= divisor) {
      rest -= divisor;
      x |= 1;
    }
  }
  return x;
}

static Unsigned magnitude(Signed x) { return x < 0 ? -(Unsigned)x : (Unsigned)x; }

static Unsigned signed_quotient(Signed x, Signed y) {
  const Unsigned result = quotient(magnitude(x), magnitude(y));
  return (x < 0) != (y < 0) ? -result : result;
}

Unsigned WIDE_HELPER(__udiv)(Unsigned x, Unsigned y) { return quotient(x, y); }
Unsigned WIDE_HELPER(__umod)(Unsigned x, Unsigned y) { return x - quotient(x, y) * y; }
Signed WIDE_HELPER(__div)(Signed x, Signed y) { return signed_quotient(x, y); }
Signed WIDE_HELPER(__mod)(Signed x, Signed y) { return x - signed_quotient(x, y) * y; }
