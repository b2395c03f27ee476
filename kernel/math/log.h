// Argument reduction and polynomials for log, which other functions use too.
#pragma once

#include "arithmetic.h"

/// The reduced argument of log: x = (1 + fraction) * 2^exponent, with 1 + fraction in [sqrt(1/2), sqrt(2)].
typedef struct {
  gentype fraction, exponent;
} ReducedLogarithm;

/// Reduces a positive normal `x`. For any other `x` the result is meaningless, but finite.
INLINE ReducedLogarithm reduce_normal_logarithm(gentype x) {
  const ugentype offset = bits_of(x) - bits_of(K(M_SQRT1_2));
  const gentype mantissa = from_bits((offset & (HIDDEN_BIT - 1)) + bits_of(K(M_SQRT1_2)));
  return (ReducedLogarithm){mantissa - K(1), to_floating(AS(igentype, offset) >> FRACTION_BITS)};
}

/// Reduces any `x`. If log(x) is infinite or a NaN, the result's `exponent` has that value.
INLINE ReducedLogarithm reduce_logarithm(gentype x) {
  ReducedLogarithm reduced = reduce_normal_logarithm(x);
  if (UNLIKELY_ANY(bits_of(x) - HIDDEN_BIT >= bits_of(INF) - HIDDEN_BIT)) {
    const mask small = x < SMALLEST_NORMAL;
    reduced = reduce_normal_logarithm(x * (small ? (gentype)TWO_TO_THE(FRACTION_BITS) : K(1)));
    const gentype finite = reduced.exponent - (small ? (gentype)FRACTION_BITS : K(0));
    const gentype positive = x < INF ? finite : x;
    const gentype other = x == K(0) ? (gentype)-INF : NOT_A_NUMBER;
    reduced.exponent = x > K(0) ? positive : other;
  }
  return reduced;
}

/// Returns addend + log(1 + f) - f, where `f` is a ReducedLogarithm's fraction.
INLINE gentype add_log_correction(gentype f, gentype addend) {
#if BITS(TYPE) == 32
  return mul_add(POLYNOMIAL(f, log_terms), f * f, addend);
#else
  // log(1 + f) = 2 atanh(s), and 2 s = f - s f.
  const gentype s = f / (f + K(2));
  const gentype square = s * s;
  return mul_add(mul_add(POLYNOMIAL(square, log_terms), square, -f), s, addend);
#endif
}

/// Approximates 1 / x within 6%, using the fact that a number's bit pattern is nearly linear in its
/// logarithm.
INLINE gentype rough_inverse(gentype x) {
  return from_bits(2 * bits_of(K(1)) - HIDDEN_BIT / 10 - bits_of(x));
}

/// Returns log(1 + x) + exponent * log(2), for a finite x > -1.
INLINE gentype log_of_one_plus(gentype x, gentype exponent) {
  const gentype sum = x + K(1);
  const ReducedLogarithm reduced = reduce_normal_logarithm(sum);
  // If the sum is near 1, use x itself as the fraction. Otherwise, add a first-order correction for the sum's
  // rounding error.
  const mask near_one = reduced.exponent == K(0);
  const gentype lost = (x - (sum - K(1))) * rough_inverse(at_most(sum, K(0x1p100)));
  const gentype fraction = near_one ? x : reduced.fraction;
  exponent += reduced.exponent;
  const gentype small_parts =
      add_log_correction(fraction, mul_add(exponent, ln_2[1], near_one ? K(0) : lost));
  return mul_add(exponent, ln_2[0], fraction + small_parts);
}

/// Returns log(x) with the extra precision that pow needs for exp(y * log(x)). If the high part is not
/// finite, the low part is a NaN.
INLINE Pair long_log(ReducedLogarithm x) {
  // log(1 + f) = 2 s + s^3 P(s^2), where s = f / (2 + f).
  const gentype f = x.fraction;
  const gentype inverse = K(1) / (f + K(2));
  const gentype s = f * inverse;
  const gentype s_low = residual(mul_add(s, K(-2), f), s, f) * inverse;
  const Pair square = exact_product(s, s);
  const Pair cube = exact_product(square.high, s);
  const Pair tail = exact_product(cube.high, POLYNOMIAL(square.high, long_log_terms));

  gentype low = mul_add(s_low, mul_add(square.high, K(2), K(2)), x.exponent * ln_2[1]);
  // For double, y * log(x) can be large enough that even the rounding errors of `tail` matter.
  if (BITS(TYPE) == 64) low += mul_add(mul_add(square.low, s, cube.low), long_log_terms[0], tail.low);
  const Pair head = exact_ordered_sum(x.exponent * ln_2[0], s + s);
  const Pair sum = exact_ordered_sum(head.high, tail.high);
  return (Pair){sum.high, low + head.low + sum.low};
}
