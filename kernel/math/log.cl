// The logarithms. Each is the argument's exponent plus a polynomial in its mantissa.
//
// For each TYPE in: float double
// For each WIDTH in: 1 2 3 4 8 16
#include "log.h"

OVERLOAD gentype log(gentype x) {
  const ReducedLogarithm reduced = reduce_logarithm(x);
  return mul_add(reduced.exponent, K(M_LN2), add_log_correction(reduced.fraction, reduced.fraction));
}

OVERLOAD gentype log2(gentype x) {
  const ReducedLogarithm reduced = reduce_logarithm(x);
  return mul_add(add_log_correction(reduced.fraction, reduced.fraction), K(M_LOG2E), reduced.exponent);
}

OVERLOAD gentype log10(gentype x) {
  const ReducedLogarithm reduced = reduce_logarithm(x);
  const gentype f = reduced.fraction;
  const gentype correction = add_log_correction(f, f * (log10_e[1] / log10_e[0]));
  const gentype small_parts = mul_add(correction, log10_e[0], reduced.exponent * log10_2[1]);
  return mul_add(reduced.exponent, log10_2[0], mul_add(f, log10_e[0], small_parts));
}

OVERLOAD gentype log1p(gentype x) {
  const gentype result = log_of_one_plus(x, K(0));
  const gentype pole = x == K(-1) ? (gentype)-INF : NOT_A_NUMBER;
  const gentype unchanged_or_result = is_finite_nonzero(x) ? result : x;
  return x > K(-1) ? unchanged_or_result : pole;
}
