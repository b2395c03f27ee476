// What the maths functions are made of: polynomials, exact sums and products, and powers of two.
//
// One text serves float and double at every width. It is accurate whether or not mul_add is fused.
#pragma once

#include "floating.h"

#if BITS(TYPE) == 32
#include "coefficients_float.h"
#define BY_TYPE(for_float, for_double) (for_float)
#else
#include "coefficients_double.h"
#define BY_TYPE(for_float, for_double) (for_double)
#endif

#define INLINE static inline __attribute__((always_inline))

/// Guards a path that a whole gang can usually skip. All lanes of a vector take it together.
#define SELDOM(condition) __builtin_expect(ANY(condition), 0)

#define COUNT(array) ((int)(sizeof array / sizeof *array))
#define NOT_A_NUMBER K(NAN)
#define TWO_TO_THE(exponent) \
  AS(sgentype, (UNSIGNED(TYPE))((UNSIGNED(TYPE))(EXPONENT_BIAS + (exponent)) << FRACTION_BITS))
#define SCALAR_BITS(value) AS(SIGNED(TYPE), K(value))

INLINE gentype horner(gentype x, constant sgentype* terms, int count) {
  gentype sum = terms[count - 1];
#pragma unroll
  for (int i = count - 2; i >= 0; --i) sum = mul_add(sum, x, terms[i]);
  return sum;
}

/// A long polynomial's upper terms form two chains, to halve the latency.
INLINE gentype polynomial(gentype x, constant sgentype* terms, int count) {
  if (count < 10) return horner(x, terms, count);
  const gentype square = x * x;
  gentype chains[2];
#pragma unroll
  for (int i = count - 1; i >= 1; --i)
    chains[i & 1] = i >= count - 2 ? terms[i] : mul_add(chains[i & 1], square, terms[i]);
  return mul_add(mul_add(chains[0], x, chains[1]), x, terms[0]);
}
#define POLYNOMIAL(x, terms) polynomial(x, terms, COUNT(terms))

/// An unevaluated sum, for about twice the precision.
typedef struct {
  gentype high, low;
} Pair;

INLINE Pair exact_sum(gentype a, gentype b) {
  const gentype sum = a + b;
  const gentype b_part = sum - a;
  return (Pair){sum, (a - (sum - b_part)) + (b - b_part)};
}

/// The same, where `large` is zero or has at least the exponent of `small`.
INLINE Pair exact_ordered_sum(gentype large, gentype small) {
  const gentype sum = large + small;
  return (Pair){sum, (large - sum) + small};
}

/// Two parts so short that the product of any two such parts is exact.
INLINE Pair halves(gentype x) {
  const UNSIGNED(TYPE) unit = (UNSIGNED(TYPE))1 << (FRACTION_BITS / 2 + 1);
  const gentype high = from_bits((bits_of(x) + unit / 2) & -unit);
  return (Pair){high, x - high};
}

INLINE gentype fused(gentype a, gentype b, gentype c) { return __builtin_elementwise_fma(a, b, c); }

/// Dekker's product, which is exact unless a part of it overflows or underflows.
INLINE Pair unfused_exact_product(gentype a, gentype b) {
  const Pair x = halves(a), y = halves(b);
  const gentype product = a * b;
  return (Pair){product, x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
}

INLINE Pair exact_product(gentype a, gentype b) {
  if (__weft_has_fma()) return (Pair){a * b, fused(a, b, -(a * b))};
  return unfused_exact_product(a, b);
}

/// c - a * b with one rounding, where c is close to the product.
INLINE gentype residual(gentype c, gentype a, gentype b) {
  if (__weft_has_fma()) return fused(-a, b, c);
  const Pair product = unfused_exact_product(a, b);
  return c - product.high - product.low;
}

/// A whole number in both forms, of a magnitude below 2^(FRACTION_BITS - 1).
typedef struct {
  gentype real;
  igentype integer;
} Whole;

/// Adding this rounds to a whole number, and leaves it in the sum's low bits. It includes the offset that
/// `scale` needs, so that the optimiser can cancel the two.
#define ROUNDER (K(1.5) * TWO_TO_THE(FRACTION_BITS) + 2 * EXPONENT_BIAS)

INLINE Whole whole_of_sum(gentype sum) {
  return (Whole){sum - ROUNDER, AS(igentype, bits_of(sum) - bits_of(ROUNDER))};
}
INLINE Whole nearest_whole(gentype x) { return whole_of_sum(x + ROUNDER); }
INLINE Whole nearest_to_product(gentype a, gentype b) { return whole_of_sum(mul_add(a, b, ROUNDER)); }

/// Converts a small integer. Few processors convert vectors of longs.
INLINE gentype real_of(igentype n) {
  return BY_TYPE(CONVERT(gentype, n), from_bits(AS(ugentype, n) + bits_of(ROUNDER)) - ROUNDER);
}

/// 2^n, which must be a normal number.
INLINE gentype power_of_two(igentype n) {
  return from_bits((AS(ugentype, n) + EXPONENT_BIAS) << FRACTION_BITS);
}

/// x * 2^n for |n| <= 2 * EXPONENT_BIAS - 2. Where x is near 1, it rounds once, to a denormal or infinity
/// too.
INLINE gentype scale(gentype x, igentype n) {
  const ugentype both = AS(ugentype, n) + 2 * EXPONENT_BIAS;
  const ugentype first = both >> 1 << FRACTION_BITS;
  return x * from_bits(first) * from_bits((both << FRACTION_BITS) - first);
}

/// A NaN stays one.
INLINE gentype within(gentype x, gentype low, gentype high) { return at_most(at_least(x, low), high); }

INLINE igentype integer_within(igentype n, igentype low, igentype high) {
  return __builtin_elementwise_min(__builtin_elementwise_max(n, low), high);
}

/// The sign bit if n is odd.
INLINE ugentype sign_if_odd(igentype n) { return AS(ugentype, n) << (BITS(TYPE) - 1); }

// ARMv7's NEON takes a float denormal for zero, even in a comparison. These see one all the same.

/// Neither zero, infinite nor a NaN.
INLINE mask is_regular(gentype x) {
  return BY_TYPE(bits_of(magnitude(x)) - 1 < bits_of(INF) - 1, is_finite(x) & (x != K(0)));
}

/// x >= y, for a finite magnitude x and any magnitude y.
INLINE mask reaches(gentype x, gentype y) { return BY_TYPE(AS(igentype, x) >= AS(igentype, y), x >= y); }

/// A magnitude as mantissa * 2^exponent, with the mantissa in [1, 2).
typedef struct {
  gentype mantissa;
  igentype exponent;
} Normalized;

/// Needs a regular x, which may be a denormal.
INLINE Normalized normalized(gentype x) {
  const gentype size = magnitude(x);
  // A denormal times 2^FRACTION_BITS, with no arithmetic on a denormal.
  const gentype lead = SMALLEST_NORMAL * TWO_TO_THE(FRACTION_BITS);
  const gentype raised = from_bits(bits_of(size) | bits_of(lead)) - lead;
  const mask denormal = size < SMALLEST_NORMAL;
  const ugentype bits = bits_of(denormal ? raised : size);
  const igentype bias = denormal ? (igentype)(EXPONENT_BIAS + FRACTION_BITS) : (igentype)EXPONENT_BIAS;
  return (Normalized){from_bits((bits & (HIDDEN_BIT - 1)) | bits_of(K(1))),
                      AS(igentype, bits >> FRACTION_BITS) - bias};
}
