// The exponential functions. Each is a power of two times a polynomial in the reduced argument.
//
// For each TYPE in: float double
// For each WIDTH in: 1 2 3 4 8 16
#include "exp.h"
#include "fast.h"

OVERLOAD gentype exp(gentype x) {
  x = clamped(x, -EXP_LIMIT, EXP_LIMIT);
  ReducedExponent reduced = reduce_exponent(x);
  // Relaxed maths allows an error that grows with |x|, so one reduction step is enough.
  if (RELAXED) reduced.rest = mul_add(nearest_to_product(x, K(M_LOG2E)).real, K(-M_LN2), x);
  return scale(exp_near_zero(reduced.rest), reduced.exponent);
}

OVERLOAD gentype exp2(gentype x) {
  x = clamped(x, -EXP_LIMIT * K(1.5), EXP_LIMIT * K(1.5));
  const Integral n = nearest_integer(x);
  const gentype rest = x - n.real;
  return scale(mul_add(POLYNOMIAL(rest, exp2_terms), rest, K(1)), n.integer);
}

OVERLOAD gentype exp10(gentype x) {
  if (RELAXED) return exp2(x * K(M_LN10 / M_LN2));
  x = clamped(x, -EXP_LIMIT / 2, EXP_LIMIT / 2);
  const Integral n = nearest_to_product(x, K(M_LN10 / M_LN2));
  const gentype rest = mul_add(n.real, -log10_2[1], mul_add(n.real, -log10_2[0], x));
  return scale(mul_add(POLYNOMIAL(rest, exp10_terms), rest, K(1)), n.integer);
}

OVERLOAD gentype expm1(gentype x) {
  // Compute half of the result and double it: for the largest finite results, the full power of two would
  // overflow.
  const ReducedExponent reduced = reduce_exponent(clamped(x, K(-50), K(BY_TYPE(88.9, 709.9))));
  const gentype power = power_of_two(reduced.exponent - 1);
  const gentype result = mul_add(expm1_near_zero(reduced.rest), power, power - K(0.5)) * K(2);
  return magnitude(x) < TWO_TO_THE(-60) ? x : result;
}
