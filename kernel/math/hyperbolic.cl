// The hyperbolic functions and their inverses.
//
// For each TYPE in: float double
// For each WIDTH in: 1 2 3 4 8 16
#include "exp.h"
#include "log.h"

/// Returns (e^abs_x + sign * e^-abs_x) / 2, without division or cancellation.
///
/// With abs_x = r + n log(2) and w = sign / 4^n, that equals 2^(n - 1) ((1 + w) cosh(r) + (1 - w) sinh(r)).
INLINE gentype mean_of_exponentials(gentype abs_x, sgentype sign) {
  const ReducedExponent reduced = reduce_exponent(at_most(abs_x, EXP_LIMIT));
  const gentype r = reduced.rest, square = r * r;
  const gentype sinh_r = mul_add(POLYNOMIAL(square, sinh_terms), square * r, r);
  const gentype cosh_r_less_one = POLYNOMIAL(square, cosh_terms) * square;
  const gentype w =
      abs_x < K(30) ? sign * power_of_two(AS(igentype, AS(ugentype, reduced.exponent) * -2)) : K(0);
  const gentype sum = mul_add(K(1) - w, sinh_r, (K(1) + w) * cosh_r_less_one) + (K(1) + w);
  return scale(sum, reduced.exponent - 1);
}

OVERLOAD gentype sinh(gentype x) { return with_sign(mean_of_exponentials(magnitude(x), -1), x); }
OVERLOAD gentype cosh(gentype x) { return mean_of_exponentials(magnitude(x), 1); }

OVERLOAD gentype tanh(gentype x) {
  const gentype growth = moderate_expm1(K(2) * at_most(magnitude(x), K(20)));
  return with_sign(growth / (growth + K(2)), x);
}

/// Returns log(1 + excess), where 1 + excess = x + sqrt(x^2 +- 1). For large x, where x^2 could overflow, it
/// returns log(2 x).
INLINE gentype log_of_x_plus_root(gentype x, gentype excess) {
  const mask large = x > K(0x1p60);
  const gentype result = log_of_one_plus(large ? x : excess, large ? (gentype)1 : K(0));
  return x < INF ? result : x;
}

OVERLOAD gentype asinh(gentype x) {
  const gentype abs_x = magnitude(x);
  const gentype root_less_one = abs_x * abs_x / (square_root(mul_add(abs_x, abs_x, K(1))) + K(1));
  return with_sign(log_of_x_plus_root(abs_x, abs_x + root_less_one), x);
}

OVERLOAD gentype acosh(gentype x) {
  const gentype t = x - K(1);
  const gentype result = log_of_x_plus_root(x, t + square_root(mul_add(t, t, t + t)));
  return x < K(1) ? NOT_A_NUMBER : result;
}

OVERLOAD gentype atanh(gentype x) {
  const gentype abs_x = magnitude(x);
  const gentype inside = K(0.5) * log_of_one_plus((abs_x + abs_x) / (K(1) - abs_x), K(0));
  const gentype outside = abs_x == K(1) ? (gentype)INF : NOT_A_NUMBER;
  return with_sign(abs_x < K(1) ? inside : outside, x);
}
