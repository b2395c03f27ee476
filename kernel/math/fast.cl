// The native_ and half_ functions.
//
// The half_ functions must handle the specification's special cases, but may flush subnormals. The native_
// functions share their code, unless ignoring a special case or the relative error near a zero is faster.
//
// For each WIDTH in: 1 2 3 4 8 16
#define TYPE float
#include "fast.h"

/// A fast exp2, which flushes subnormal results to zero.
INLINE gentype fast_exp2(gentype x) {
  x = clamped(x, K(-EXPONENT_BIAS), K(EXPONENT_BIAS + 1));
  const gentype whole = round_down(x);
  const gentype rest = x - whole;
  const gentype power = from_bits(bits_of(whole + (ROUNDER - EXPONENT_BIAS)) << FRACTION_BITS);
  return mul_add(POLYNOMIAL(rest, fast_exp2_terms), rest, K(1)) * power;
}

INLINE gentype fast_log2(gentype x) {
  const ReducedLogarithm reduced = reduce_logarithm(x);
  return mul_add(POLYNOMIAL(reduced.fraction, fast_log2_terms), reduced.fraction, reduced.exponent);
}

#define BOTH_FORMS(name, result)                               \
  OVERLOAD gentype native_##name(gentype x) { return result; } \
  OVERLOAD gentype half_##name(gentype x) { return result; }

BOTH_FORMS(exp2, fast_exp2(x))
BOTH_FORMS(exp, fast_exp2(x* K(M_LOG2E)))
BOTH_FORMS(exp10, fast_exp2(x* K(M_LN10 / M_LN2)))
BOTH_FORMS(log2, fast_log2(x))
BOTH_FORMS(log, fast_log2(x) * K(M_LN2))
BOTH_FORMS(log10, fast_log2(x) * K(M_LN2 / M_LN10))
BOTH_FORMS(sqrt, square_root(x))
BOTH_FORMS(recip, K(1) / x)

/// One of Newton's steps, limited so that an estimate of zero or infinity stays as it is.
OVERLOAD gentype native_rsqrt(gentype x) {
  const gentype estimate = RSQRT_ESTIMATE(x);
  const gentype near_one = x * estimate * estimate;
  return estimate * mul_add(near_one < K(2) ? near_one : K(2), K(-0.5), K(1.5));
}
OVERLOAD gentype half_rsqrt(gentype x) { return RSQRT_ESTIMATE(x); }

OVERLOAD gentype native_divide(gentype x, gentype y) { return x / y; }
OVERLOAD gentype half_divide(gentype x, gentype y) { return x / y; }

OVERLOAD gentype native_powr(gentype x, gentype y) { return fast_exp2(y * fast_log2(x)); }
OVERLOAD gentype half_powr(gentype x, gentype y) { return fast_exp2(y * log2(x)); }

OVERLOAD gentype native_sin(gentype x) { return fast_sin(x); }
OVERLOAD gentype native_cos(gentype x) { return fast_cos(x); }
OVERLOAD gentype native_tan(gentype x) { return fast_sin(x) / fast_cos(x); }

// half_sin, half_cos and half_tan need a small relative error up to 2^16, so they use the accurate argument
// reduction.
OVERLOAD gentype half_sin(gentype x) {
  const Integral n = nearest_to_product(magnitude(x), K(M_1_PI));
  return flip_sign(fast_sin_of_rest(subtract_pi_multiple(magnitude(x), n.real, 1), n.integer), sign_of(x));
}

OVERLOAD gentype half_cos(gentype x) {
  const Integral n = nearest_integer(mul_add(x, K(M_1_PI), K(0.5)));
  const gentype cosine = fast_sin_of_rest(subtract_pi_multiple(x, n.real - K(0.5), 1), n.integer);
  return x == K(0) ? K(1) : cosine;
}

OVERLOAD gentype half_tan(gentype x) {
  const SinCos values = fast_sin_cos(magnitude(x));
  return flip_sign(values.sine / values.cosine, sign_of(x));
}
