// OpenCL C's integer functions for arithmetic. The bit operations are in bits.cl.
//
// For each TYPE in: char uchar short ushort int uint long ulong
// For each WIDTH in: 1 2 3 4 8 16
#include "gentype.h"

#define WIDER_char short
#define WIDER_uchar ushort
#define WIDER_short int
#define WIDER_ushort uint
#define WIDER_int long
#define WIDER_uint ulong

OVERLOAD gentype min(gentype x, gentype y) { return at_most(x, y); }
OVERLOAD gentype max(gentype x, gentype y) { return at_least(x, y); }
OVERLOAD gentype clamp(gentype x, gentype low, gentype high) { return at_most(at_least(x, low), high); }

#if WIDTH > 1
OVERLOAD gentype min(gentype x, sgentype y) { return at_most(x, y); }
OVERLOAD gentype max(gentype x, sgentype y) { return at_least(x, y); }
OVERLOAD gentype clamp(gentype x, sgentype low, sgentype high) { return at_most(at_least(x, low), high); }
#endif

OVERLOAD ugentype abs_diff(gentype x, gentype y) { return bits_of(max(x, y)) - bits_of(min(x, y)); }
OVERLOAD ugentype abs(gentype x) { return x < K(0) ? -bits_of(x) : bits_of(x); }

OVERLOAD gentype hadd(gentype x, gentype y) { return (x & y) + ((x ^ y) >> 1); }
OVERLOAD gentype rhadd(gentype x, gentype y) { return (x | y) - ((x ^ y) >> 1); }

#if WIDTH == 1 && BITS(TYPE) < 32
// Some versions of Clang promote char and short arguments of __builtin_elementwise_add_sat and sub_sat to
// int, and so saturate at the wrong limits.
static gentype saturate(int x) {
  return x < LOWEST(TYPE) ? LOWEST(TYPE) : x > HIGHEST(TYPE) ? HIGHEST(TYPE) : x;
}
OVERLOAD gentype add_sat(gentype x, gentype y) { return saturate(x + y); }
OVERLOAD gentype sub_sat(gentype x, gentype y) { return saturate(x - y); }
#else
OVERLOAD gentype add_sat(gentype x, gentype y) { return __builtin_elementwise_add_sat(x, y); }
OVERLOAD gentype sub_sat(gentype x, gentype y) { return __builtin_elementwise_sub_sat(x, y); }
#endif

#if BITS(TYPE) < 64

typedef VECTOR(PASTE(WIDER_, TYPE)) wide;

static wide widen(gentype x) { return CONVERT(wide, x); }

OVERLOAD wide upsample(gentype high, ugentype low) { return widen(high) << BITS(TYPE) | CONVERT(wide, low); }
OVERLOAD gentype mul_hi(gentype x, gentype y) {
  return CONVERT(gentype, (widen(x) * widen(y)) >> BITS(TYPE));
}

OVERLOAD gentype mad_sat(gentype x, gentype y, gentype z) {
  const wide exact = widen(x) * widen(y) + widen(z);
  const wide raised = __builtin_elementwise_max(exact, (wide)LOWEST(TYPE));
  return CONVERT(gentype, __builtin_elementwise_min(raised, (wide)HIGHEST(TYPE)));
}

#else

// Multiplies in 32-bit halves, because SIMD instruction sets have 32 x 32 -> 64-bit products but none wider.
OVERLOAD gentype mul_hi(gentype x, gentype y) {
  const ugentype x_low = bits_of(x) & UINT_MAX, x_high = bits_of(x) >> 32;
  const ugentype y_low = bits_of(y) & UINT_MAX, y_high = bits_of(y) >> 32;
  const ugentype first = x_high * y_low + (x_low * y_low >> 32);
  const ugentype second = x_low * y_high + (first & UINT_MAX);
  const ugentype high = x_high * y_high + (first >> 32) + (second >> 32);
  // Correct for signs: read as unsigned, a negative factor is too large by 2^64.
  return from_bits(high - bits_of(x < K(0) ? y : K(0)) - bits_of(y < K(0) ? x : K(0)));
}

OVERLOAD gentype mad_sat(gentype x, gentype y, gentype z) {
  const ugentype low = bits_of(x) * bits_of(y) + bits_of(z);
  const gentype carry = low < bits_of(z) ? K(1) : K(0);
#if IS_SIGNED(TYPE)
  const gentype high = mul_hi(x, y) + (z >> 63) + carry;
  return high == from_bits(low) >> 63 ? from_bits(low) : (high >> 63) ^ LONG_MAX;
#else
  return (mul_hi(x, y) | carry) == 0 ? low : ULONG_MAX;
#endif
}

#endif

OVERLOAD gentype mad_hi(gentype x, gentype y, gentype z) {
  return from_bits(bits_of(mul_hi(x, y)) + bits_of(z));
}

#if BITS(TYPE) == 32
OVERLOAD gentype mul24(gentype x, gentype y) { return from_bits(bits_of(x) * bits_of(y)); }
OVERLOAD gentype mad24(gentype x, gentype y, gentype z) {
  return from_bits(bits_of(mul24(x, y)) + bits_of(z));
}
#endif
