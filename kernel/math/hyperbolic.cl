// The hyperbolic functions and their inverses.
//
// For each TYPE in: float double
// For each WIDTH in: 1 2 3 4 8 16
#include "exp.h"
#include "log.h"

/// (e^size + sign * e^-size) / 2, without a division or a cancellation.
///
/// With size = r + n log(2) and w = sign / 4^n, it is 2^(n - 1) ((1 + w) cosh(r) + (1 - w) sinh(r)).
INLINE gentype mean_of_exponentials(gentype size, sgentype sign) {
  const ReducedExponent reduced = reduce_exponent(at_most(size, EXP_LIMIT));
  const gentype r = reduced.rest, square = r * r;
  const gentype sinh_r = mul_add(POLYNOMIAL(square, sinh_terms), square * r, r);
  const gentype cosh_r_less_one = POLYNOMIAL(square, cosh_terms) * square;
  const gentype w = size < K(30) ? sign * power_of_two(AS(igentype, AS(ugentype, reduced.twos) * -2)) : K(0);
  const gentype sum = mul_add(K(1) - w, sinh_r, (K(1) + w) * cosh_r_less_one) + (K(1) + w);
  return scale(sum, reduced.twos - 1);
}

OVERLOAD gentype sinh(gentype x) { return with_sign(mean_of_exponentials(magnitude(x), -1), x); }
OVERLOAD gentype cosh(gentype x) { return mean_of_exponentials(magnitude(x), 1); }

OVERLOAD gentype tanh(gentype x) {
  const gentype growth = moderate_expm1(K(2) * at_most(magnitude(x), K(20)));
  return with_sign(growth / (growth + K(2)), x);
}

/// log(1 + excess), where 1 + excess = x + sqrt(x^2 +- 1). For a large x the square would overflow, and the
/// sum is 2 x.
INLINE gentype log_of_x_plus_root(gentype x, gentype excess) {
  const mask large = x > K(0x1p60);
  const gentype result = log_of_one_plus(large ? x : excess, large ? (gentype)1 : K(0));
  return x < INF ? result : x;
}

OVERLOAD gentype asinh(gentype x) {
  const gentype size = magnitude(x);
  const gentype root_less_one = size * size / (square_root(mul_add(size, size, K(1))) + K(1));
  return with_sign(log_of_x_plus_root(size, size + root_less_one), x);
}

OVERLOAD gentype acosh(gentype x) {
  const gentype t = x - K(1);
  const gentype result = log_of_x_plus_root(x, t + square_root(mul_add(t, t, t + t)));
  return x < K(1) ? NOT_A_NUMBER : result;
}

OVERLOAD gentype atanh(gentype x) {
  const gentype size = magnitude(x);
  const gentype inside = K(0.5) * log_of_one_plus((size + size) / (K(1) - size), K(0));
  const gentype outside = size == K(1) ? (gentype)INF : NOT_A_NUMBER;
  return with_sign(size < K(1) ? inside : outside, x);
}
