// pow, powr, pown and rootn. Each is exp(y * log(x)), with the logarithm and the product in extra precision.
//
// For each TYPE in: float double
// For each WIDTH in: 1 2 3 4 8 16
#include "exp.h"
#include "fast.h"
#include "log.h"
#include "rounding.h"

/// Returns x^(y.high + y.low), with the special cases of powr.
INLINE gentype power(gentype x, Pair y, bool has_low) {
  if (RELAXED) return exp2(y.high * log2(x));
  const Pair logarithm = long_log(reduce_logarithm(x));
  const Pair product = exact_product(logarithm.high, y.high);
  gentype low = mul_add(logarithm.low, y.high, product.low);
  if (has_low) low = mul_add(logarithm.high, y.low, low);
  // If the product is out of range, its low part may be huge or a NaN, and is ignored.
  const gentype usable_low = magnitude(low) < K(0.25) ? low : K(0);
  return times_exp(K(1), (Pair){clamped(product.high, -EXP_LIMIT, EXP_LIMIT), usable_low});
}

/// Returns x^n for n of 2, 3 or 4.
INLINE gentype small_power(gentype x, gentype n) {
  const gentype square = x * x;
  return square * (n == K(2) ? K(1) : n == K(3) ? x : square);
}

OVERLOAD gentype powr(gentype x, gentype y) { return power(x, (Pair){y, K(0)}, false); }

OVERLOAD gentype pow(gentype x, gentype y) {
  if (!ANY((y != K(2)) & (y != K(3)) & (y != K(4)))) return small_power(x, y);
  gentype result = power(magnitude(x), (Pair){y, K(0)}, false);
  if (UNLIKELY_ANY(!(x > K(0)) | is_nan(result))) {
    result = (y == K(0)) | (x == K(1)) | ((x == K(-1)) & is_infinite(y)) ? K(1) : result;
    const mask whole = round_to_even(y) == y;
    const mask odd = whole & (round_to_even(y * K(0.5)) != y * K(0.5));
    result = flip_sign(result, odd ? sign_of(x) : 0);
    result = ((x < K(0)) & (x > -INF) & !whole) ? NOT_A_NUMBER : result;
  }
  return result;
}

/// Converts an int exactly. float needs a pair for that, as it has only 24 significant bits.
INLINE Pair to_exact_pair(intn n) {
  if (BITS(TYPE) == 64) return (Pair){CONVERT(gentype, n), K(0)};
  return exact_ordered_sum(CONVERT(gentype, n & ~0xff), CONVERT(gentype, n & 0xff));
}

OVERLOAD gentype pown(gentype x, intn exponent) {
  if (!ANY((exponent < 2) | (exponent > 4))) return small_power(x, CONVERT(gentype, exponent));
  const igentype n = CONVERT(igentype, exponent);
  const gentype result =
      flip_sign(power(magnitude(x), to_exact_pair(exponent), BITS(TYPE) == 32), sign_of(x) & sign_if_odd(n));
  return n == 0 ? K(1) : result;
}

OVERLOAD gentype rootn(gentype x, intn degree) {
  const igentype n = CONVERT(igentype, degree);
  const gentype divisor = CONVERT(gentype, degree);
  const gentype inverse = K(1) / divisor;
  const Pair exponent = {inverse, residual(K(1), inverse, divisor) * inverse};
  const gentype result = flip_sign(power(magnitude(x), exponent, true), sign_of(x) & sign_if_odd(n));
  return (n == 0) | ((x < K(0)) & ((n & 1) == 0)) ? NOT_A_NUMBER : result;
}
