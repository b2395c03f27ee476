// erf and erfc. Each uses one formula for its whole range, so that work-items never diverge.
//
// For each TYPE in: float double
// For each WIDTH in: 1 2 3 4 8 16
#include "exp.h"

OVERLOAD gentype erf(gentype x) {
  const gentype abs_x = magnitude(x);
  const gentype below_one = moderate_expm1(-abs_x * POLYNOMIAL(abs_x, erf_terms));
  return with_sign(abs_x > K(BY_TYPE(4, 6)) ? K(1) : below_one, x);
}

OVERLOAD gentype erfc(gentype x) {
  const gentype abs_x = at_most(magnitude(x), K(BY_TYPE(10.1, 27.3)));
  const gentype inverse = K(1) / (abs_x + erfc_pivot[0]);
  const gentype v = erfc_pivot[0] * inverse;
  const gentype scaled = v * mul_add(POLYNOMIAL(v - K(0.5), erfc_terms), abs_x * inverse, v);
  const gentype tail = times_exp(scaled, exact_product(-abs_x, abs_x));
  return x < K(0) ? K(2) - tail : tail;
}
