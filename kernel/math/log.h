// The parts of the logarithm that others share.
#pragma once

#include "arithmetic.h"

/// x = (1 + fraction) * 2^twos, with 1 + fraction between sqrt(1/2) and sqrt(2).
typedef struct {
  gentype fraction, twos;
} ReducedLogarithm;

/// Needs a positive normal x. For any other, both parts are still finite.
INLINE ReducedLogarithm reduce_normal_logarithm(gentype x) {
  const ugentype offset = bits_of(x) - bits_of(K(M_SQRT1_2));
  const gentype mantissa = from_bits((offset & (HIDDEN_BIT - 1)) + bits_of(K(M_SQRT1_2)));
  return (ReducedLogarithm){mantissa - K(1), real_of(AS(igentype, offset) >> FRACTION_BITS)};
}

/// Where the logarithm is infinite or a NaN, so is `twos`.
INLINE ReducedLogarithm reduce_logarithm(gentype x) {
  ReducedLogarithm reduced = reduce_normal_logarithm(x);
  if (SELDOM(bits_of(x) - HIDDEN_BIT >= bits_of(INF) - HIDDEN_BIT)) {
    const mask small = x < SMALLEST_NORMAL;
    reduced = reduce_normal_logarithm(x * (small ? (gentype)TWO_TO_THE(FRACTION_BITS) : K(1)));
    const gentype finite = reduced.twos - (small ? (gentype)FRACTION_BITS : K(0));
    const gentype positive = x < INF ? finite : x;
    const gentype other = x == K(0) ? (gentype)-INF : NOT_A_NUMBER;
    reduced.twos = x > K(0) ? positive : other;
  }
  return reduced;
}

/// addend + log(1 + f) - f, for a reduced fraction.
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

/// 1 / x within 6%: a number's bits are nearly its logarithm.
INLINE gentype rough_inverse(gentype x) {
  return from_bits(2 * bits_of(K(1)) - HIDDEN_BIT / 10 - bits_of(x));
}

/// log(1 + x) + twos * log(2), for a finite x > -1.
INLINE gentype log_of_one_plus(gentype x, gentype twos) {
  const gentype sum = x + K(1);
  const ReducedLogarithm reduced = reduce_normal_logarithm(sum);
  // Near 1, x itself is the fraction. Elsewhere, what the sum has lost is made up to first order.
  const mask near_one = reduced.twos == K(0);
  const gentype lost = (x - (sum - K(1))) * rough_inverse(at_most(sum, K(0x1p100)));
  const gentype fraction = near_one ? x : reduced.fraction;
  twos += reduced.twos;
  const gentype small_parts = add_log_correction(fraction, mul_add(twos, ln_2[1], near_one ? K(0) : lost));
  return mul_add(twos, ln_2[0], fraction + small_parts);
}

/// log(x), with enough extra bits for its product with any number to be a good argument of exp.
/// Where the high part is not finite, the low part is a NaN.
INLINE Pair long_log(ReducedLogarithm x) {
  // log(1 + f) = 2 s + s^3 P(s^2), where s = f / (2 + f).
  const gentype f = x.fraction;
  const gentype inverse = K(1) / (f + K(2));
  const gentype s = f * inverse;
  const gentype s_low = residual(mul_add(s, K(-2), f), s, f) * inverse;
  const Pair square = exact_product(s, s);
  const Pair cube = exact_product(square.high, s);
  const Pair tail = exact_product(cube.high, POLYNOMIAL(square.high, long_log_terms));

  gentype low = mul_add(s_low, mul_add(square.high, K(2), K(2)), x.twos * ln_2[1]);
  // A double's wider exponents magnify even the roundings of the tail.
  if (BITS(TYPE) == 64) low += mul_add(mul_add(square.low, s, cube.low), long_log_terms[0], tail.low);
  const Pair head = exact_ordered_sum(x.twos * ln_2[0], s + s);
  const Pair sum = exact_ordered_sum(head.high, tail.high);
  return (Pair){sum.high, low + head.low + sum.low};
}
