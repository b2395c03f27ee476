// Building blocks of the maths functions: polynomials, error-free sums and products, and powers of two.
//
// The same code handles float and double at every vector width, and is accurate with or without FMA.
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

/// The condition for a slow path that a whole gang can usually skip. For a vector type, all lanes take the
/// path if any lane needs it.
#define UNLIKELY_ANY(condition) __builtin_expect(ANY(condition), 0)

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

/// Evaluates a polynomial. With ten or more terms, the odd and the even ones form separate Horner chains,
/// which halves the latency.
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

/// The unevaluated sum high + low, which has about twice the precision of gentype ("double-double").
typedef struct {
  gentype high, low;
} Pair;

/// Returns a + b and its rounding error (the TwoSum algorithm).
INLINE Pair exact_sum(gentype a, gentype b) {
  const gentype sum = a + b;
  const gentype b_part = sum - a;
  return (Pair){sum, (a - (sum - b_part)) + (b - b_part)};
}

/// A cheaper exact_sum (Fast2Sum). `large` must be zero, or have at least the exponent of `small`.
INLINE Pair exact_ordered_sum(gentype large, gentype small) {
  const gentype sum = large + small;
  return (Pair){sum, (large - sum) + small};
}

/// Splits `x` into two parts with half the significand each, so that a product of two such parts is exact.
INLINE Pair split_significand(gentype x) {
  const UNSIGNED(TYPE) unit = (UNSIGNED(TYPE))1 << (FRACTION_BITS / 2 + 1);
  const gentype high = from_bits((bits_of(x) + unit / 2) & -unit);
  return (Pair){high, x - high};
}

INLINE gentype fused(gentype a, gentype b, gentype c) { return __builtin_elementwise_fma(a, b, c); }

/// Returns a * b and its rounding error, without FMA (Dekker's algorithm). Exact unless a partial product
/// overflows or underflows.
INLINE Pair unfused_exact_product(gentype a, gentype b) {
  const Pair x = split_significand(a), y = split_significand(b);
  const gentype product = a * b;
  return (Pair){product, x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
}

INLINE Pair exact_product(gentype a, gentype b) {
  if (__weft_has_fma()) return (Pair){a * b, fused(a, b, -(a * b))};
  return unfused_exact_product(a, b);
}

/// Returns c - a * b with a single rounding. `c` must be close to a * b.
INLINE gentype residual(gentype c, gentype a, gentype b) {
  if (__weft_has_fma()) return fused(-a, b, c);
  const Pair product = unfused_exact_product(a, b);
  return c - product.high - product.low;
}

/// An integer, held both in floating point and as an integer type. Its magnitude must be below
/// 2^(FRACTION_BITS - 1).
typedef struct {
  gentype real;
  igentype integer;
} Integral;

/// Adding this constant rounds to an integer, and leaves that integer in the low bits of the sum. It includes
/// the exponent bias that scale() adds, so that the optimiser can cancel the two.
#define ROUNDER (K(1.5) * TWO_TO_THE(FRACTION_BITS) + 2 * EXPONENT_BIAS)

INLINE Integral integral_from_sum(gentype sum) {
  return (Integral){sum - ROUNDER, AS(igentype, bits_of(sum) - bits_of(ROUNDER))};
}
INLINE Integral nearest_integer(gentype x) { return integral_from_sum(x + ROUNDER); }
INLINE Integral nearest_to_product(gentype a, gentype b) { return integral_from_sum(mul_add(a, b, ROUNDER)); }

/// Converts a small integer to floating point. The double version uses ROUNDER, because few processors can
/// convert vectors of longs.
INLINE gentype to_floating(igentype n) {
  return BY_TYPE(CONVERT(gentype, n), from_bits(AS(ugentype, n) + bits_of(ROUNDER)) - ROUNDER);
}

/// Returns 2^n, which must be a normal number.
INLINE gentype power_of_two(igentype n) {
  return from_bits((AS(ugentype, n) + EXPONENT_BIAS) << FRACTION_BITS);
}

/// Returns x * 2^n, for |n| <= 2 * EXPONENT_BIAS - 2. If x is near 1, the result is rounded only once, even
/// if it is subnormal or overflows.
INLINE gentype scale(gentype x, igentype n) {
  const ugentype both = AS(ugentype, n) + 2 * EXPONENT_BIAS;
  const ugentype first = both >> 1 << FRACTION_BITS;
  return x * from_bits(first) * from_bits((both << FRACTION_BITS) - first);
}

/// Clamps `x` to [low, high]. Returns a NaN if `x` is one.
INLINE gentype clamped(gentype x, gentype low, gentype high) { return at_most(at_least(x, low), high); }

INLINE igentype clamped_integer(igentype n, igentype low, igentype high) {
  return __builtin_elementwise_min(__builtin_elementwise_max(n, low), high);
}

/// Returns the sign bit if n is odd, and zero otherwise.
INLINE ugentype sign_if_odd(igentype n) { return AS(ugentype, n) << (BITS(TYPE) - 1); }

// ARMv7's NEON flushes float subnormals to zero, even in comparisons. The next two functions therefore
// compare the bit patterns of floats.

/// True if `x` is not zero, infinite or a NaN.
INLINE mask is_finite_nonzero(gentype x) {
  return BY_TYPE(bits_of(magnitude(x)) - 1 < bits_of(INF) - 1, is_finite(x) & (x != K(0)));
}

/// Returns x >= y. Both must have a clear sign bit, and `x` must be finite.
INLINE mask magnitude_at_least(gentype x, gentype y) {
  return BY_TYPE(AS(igentype, x) >= AS(igentype, y), x >= y);
}

/// An absolute value written as mantissa * 2^exponent, with the mantissa in [1, 2).
typedef struct {
  gentype mantissa;
  igentype exponent;
} Normalized;

/// Splits |x| into mantissa and exponent. `x` must be finite and nonzero, and may be subnormal.
INLINE Normalized normalized(gentype x) {
  const gentype abs_x = magnitude(x);
  // Multiply a subnormal by 2^FRACTION_BITS without doing floating-point arithmetic on it.
  const gentype lead = SMALLEST_NORMAL * TWO_TO_THE(FRACTION_BITS);
  const gentype raised = from_bits(bits_of(abs_x) | bits_of(lead)) - lead;
  const mask denormal = abs_x < SMALLEST_NORMAL;
  const ugentype bits = bits_of(denormal ? raised : abs_x);
  const igentype bias = denormal ? (igentype)(EXPONENT_BIAS + FRACTION_BITS) : (igentype)EXPONENT_BIAS;
  return (Normalized){from_bits((bits & (HIDDEN_BIT - 1)) | bits_of(K(1))),
                      AS(igentype, bits >> FRACTION_BITS) - bias};
}
