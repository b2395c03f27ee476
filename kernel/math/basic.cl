// The maths functions that take only a few instructions, in half as well as in float and double.
//
// For each TYPE in: half float double
// For each WIDTH in: 1 2 3 4 8 16
#include "floating.h"

OVERLOAD gentype fabs(gentype x) { return magnitude(x); }
OVERLOAD gentype copysign(gentype x, gentype y) { return with_sign(x, y); }
OVERLOAD gentype mad(gentype a, gentype b, gentype c) { return mul_add(a, b, c); }
OVERLOAD gentype sqrt(gentype x) { return square_root(x); }

OVERLOAD gentype fmax(gentype x, gentype y) { return __builtin_elementwise_max(x, y); }
OVERLOAD gentype fmin(gentype x, gentype y) { return __builtin_elementwise_min(x, y); }
#if WIDTH > 1
OVERLOAD gentype fmax(gentype x, sgentype y) { return fmax(x, (gentype)y); }
OVERLOAD gentype fmin(gentype x, sgentype y) { return fmin(x, (gentype)y); }
#endif

/// Returns `if_x` if |x| > |y|, `if_y` if |y| > |x|, and otherwise `tie`.
static inline gentype by_magnitude(gentype x, gentype y, gentype if_x, gentype if_y, gentype tie) {
  const gentype unless_x = magnitude(y) > magnitude(x) ? if_y : tie;
  return magnitude(x) > magnitude(y) ? if_x : unless_x;
}
OVERLOAD gentype maxmag(gentype x, gentype y) { return by_magnitude(x, y, x, y, fmax(x, y)); }
OVERLOAD gentype minmag(gentype x, gentype y) { return by_magnitude(x, y, y, x, fmin(x, y)); }

OVERLOAD gentype fdim(gentype x, gentype y) { return x <= y ? K(0) : x - y; }

OVERLOAD gentype nan(ugentype code) {
  return from_bits((code & (ugentype)(HIDDEN_BIT - 1)) | bits_of(INF) | (ugentype)(HIDDEN_BIT / 2));
}

/// Maps a number's bits to its place among all numbers, or back. Both zeros have the place 0.
static inline igentype place_of(igentype bits) {
  return bits < (igentype)0 ? (igentype)((igentype)SIGN_BIT - bits) : bits;
}

/// Compares integers, since a floating-point comparison may take subnormals for zero.
OVERLOAD gentype nextafter(gentype x, gentype y) {
  const igentype from = place_of(AS(igentype, x)), to = place_of(AS(igentype, y));
  const igentype next =
      AS(igentype, (ugentype)(AS(ugentype, from) + (from < to ? (ugentype)1 : (ugentype)-1)));
  const gentype moved = from_bits(next == (igentype)0 ? sign_of(x) : AS(ugentype, place_of(next)));
  const gentype result = from == to ? y : moved;
  return is_nan(x) | is_nan(y) ? x + y : result;
}
