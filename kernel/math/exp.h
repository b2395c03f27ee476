// The parts of the exponential function that others share.
#pragma once

#include "arithmetic.h"

/// Beyond this, e^x is zero or infinite, even after a modest factor.
#define EXP_LIMIT K(BY_TYPE(150, 900))

/// e^x = e^rest * 2^twos, with |rest| <= log(2) / 2.
typedef struct {
  gentype rest;
  igentype twos;
} ReducedExponent;

/// Needs |x| <= EXP_LIMIT.
INLINE ReducedExponent reduce_exponent(gentype x) {
  const Whole n = nearest_to_product(x, K(M_LOG2E));
  return (ReducedExponent){mul_add(n.real, -ln_2[1], mul_add(n.real, -ln_2[0], x)), n.integer};
}

INLINE gentype exp_near_zero(gentype x) { return mul_add(POLYNOMIAL(x, exp_terms), x, K(1)); }

/// factor * e^(x.high + x.low), where |x.high| <= EXP_LIMIT and x.low is a few of its last places.
INLINE gentype times_exp(gentype factor, Pair x) {
  const ReducedExponent reduced = reduce_exponent(x.high);
  return scale(factor * exp_near_zero(reduced.rest + x.low), reduced.twos);
}

INLINE gentype expm1_near_zero(gentype x) { return mul_add(POLYNOMIAL(x, expm1_terms), x * x, x); }

/// Needs |x| < 80.
INLINE gentype moderate_expm1(gentype x) {
  const ReducedExponent reduced = reduce_exponent(x);
  const gentype power = power_of_two(reduced.twos);
  return mul_add(expm1_near_zero(reduced.rest), power, power - K(1));
}
