// Argument reduction and polynomials for exp, which other functions use too.
#pragma once

#include "arithmetic.h"

/// For |x| above this limit, e^x underflows to zero or overflows, even when multiplied by a moderate factor.
#define EXP_LIMIT K(BY_TYPE(150, 900))

/// The reduced argument of exp: e^x = e^rest * 2^exponent, with |rest| <= log(2) / 2.
typedef struct {
  gentype rest;
  igentype exponent;
} ReducedExponent;

/// Requires |x| <= EXP_LIMIT.
INLINE ReducedExponent reduce_exponent(gentype x) {
  const Integral n = nearest_to_product(x, K(M_LOG2E));
  return (ReducedExponent){mul_add(n.real, -ln_2[1], mul_add(n.real, -ln_2[0], x)), n.integer};
}

INLINE gentype exp_near_zero(gentype x) { return mul_add(POLYNOMIAL(x, exp_terms), x, K(1)); }

/// Returns factor * e^(x.high + x.low). Requires |x.high| <= EXP_LIMIT, and |x.low| of at most a few ulps
/// of x.high.
INLINE gentype times_exp(gentype factor, Pair x) {
  const ReducedExponent reduced = reduce_exponent(x.high);
  return scale(factor * exp_near_zero(reduced.rest + x.low), reduced.exponent);
}

INLINE gentype expm1_near_zero(gentype x) { return mul_add(POLYNOMIAL(x, expm1_terms), x * x, x); }

/// Returns expm1(x), for |x| < 80.
INLINE gentype moderate_expm1(gentype x) {
  const ReducedExponent reduced = reduce_exponent(x);
  const gentype power = power_of_two(reduced.exponent);
  return mul_add(expm1_near_zero(reduced.rest), power, power - K(1));
}
