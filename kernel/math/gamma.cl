// tgamma and lgamma. Small arguments use the recurrence gamma(x + 1) = x gamma(x), and large ones Stirling's
// formula. Large negative arguments use the reflection gamma(x) = pi / (|x| sin(pi x) gamma(|x|)).
//
// For each TYPE in: float double
// For each WIDTH in: 1 2 3 4 8 16
#include "exp.h"
#include "log.h"
#include "trig.h"
#include "two_results.h"

#define STIRLING_FROM K(12)

INLINE mask is_near_zero(gentype x) { return magnitude(x) < STIRLING_FROM; }
INLINE mask is_negative_integer(gentype x) { return (x < K(0)) & (round_to_even(x) == x); }

/// gamma(x) = product / (1 + excess) for x >= 1/2, and 1 / (product * (1 + excess)) below that.
typedef struct {
  gentype product, excess;
} Recurrence;

/// Applies the recurrence until the argument is 1 + f, with |f| <= 1/2. Every factor is exact, so small
/// factorials are exact too.
INLINE Recurrence apply_recurrence(gentype x) {
  x = is_near_zero(x) ? x : K(1);
  const mask rising = x < K(0.5);
  const gentype step = rising ? (gentype)1 : K(-1);
  // The factors are x, x + 1, ..., f going up, and x - 1, x - 2, ..., f + 1 going down.
  gentype product = rising ? x : K(1);
  for (mask going; going = (x < K(-0.5)) | (x > K(1.5)), ANY(going);) {
    x = going ? x + step : x;
    product = going ? product * x : product;
  }
  const gentype f = rising ? x : x - K(1);
  return (Recurrence){product, f * POLYNOMIAL(f, gamma_terms)};
}

/// Returns the remaining terms of Stirling's formula: log gamma(x) - (x - 1/2) log(x) + x.
INLINE gentype stirling_rest(gentype x) {
  const gentype inverse = K(1) / x;
  return mul_add(POLYNOMIAL(inverse * inverse, stirling_terms), inverse, ln_root_2_pi[0]);
}

INLINE gentype far_gamma(gentype x) {
  // Above this limit, gamma(|x|) overflows and its reflection underflows anyway.
  const gentype abs_x = at_most(magnitude(x), K(BY_TYPE(50, 200)));
  const Pair logarithm = long_log(reduce_normal_logarithm(abs_x));
  const Pair product = exact_product(logarithm.high, abs_x - K(0.5));
  const Pair difference = exact_ordered_sum(product.high, -abs_x);
  const gentype low = mul_add(logarithm.low, abs_x - K(0.5), product.low + difference.low);
  const Pair exponent = exact_ordered_sum(difference.high, stirling_rest(abs_x) + low);

  const gentype reflection = K(M_PI) / (abs_x * sin_pi(x));
  return times_exp(x < K(0) ? reflection : K(1),
                   (Pair){flip_sign(exponent.high, sign_of(x)), flip_sign(exponent.low, sign_of(x))});
}

OVERLOAD gentype tgamma(gentype x) {
  const Recurrence near = apply_recurrence(x);
  const gentype inverse = K(1) + near.excess;
  gentype result = (x < K(0.5) ? K(1) : near.product) / (x < K(0.5) ? near.product * inverse : inverse);
  if (ANY(!is_near_zero(x))) result = is_near_zero(x) ? result : far_gamma(x);
  return is_negative_integer(x) ? NOT_A_NUMBER : result;
}

INLINE gentype far_log_gamma(gentype x) {
  const gentype abs_x = magnitude(x);
  const gentype direct = mul_add(abs_x - K(0.5), log(abs_x) - K(1), stirling_rest(abs_x) - K(0.5));
  const gentype reflected = -log(magnitude(abs_x * sin_pi(x)) * K(M_1_PI)) - direct;
  return x < K(0) ? reflected : direct;
}

OVERLOAD gentype lgamma(gentype x) {
  const Recurrence near = apply_recurrence(x);
  const gentype log_product = log(magnitude(near.product));
  gentype result = (x < K(0.5) ? -log_product : log_product) - log1p(near.excess) + K(0);
  if (ANY(!is_near_zero(x))) result = is_near_zero(x) ? result : far_log_gamma(x);
  return is_negative_integer(x) ? INF : result;
}

INLINE gentype log_gamma_and_sign(gentype x, private intn* sign) {
  const mask negative = (x < K(0)) & (modulo_two(x) > K(0));
  const igentype unless_pole = negative ? (igentype)-1 : 1;
  *sign = CONVERT(intn, (x == K(0)) | is_negative_integer(x) ? 0 : unless_pole);
  return lgamma(x);
}
WITH_SECOND_RESULT(lgamma_r, log_gamma_and_sign, intn)
