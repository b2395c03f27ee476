// fma, with a software fallback for processors that have no FMA instruction.
//
// The fallback rounds to odd and then to nearest, which equals a single rounding to nearest. See Boldo and
// Melquiond, "Emulation of FMA and correctly rounded sums: proved algorithms using rounding to odd".
//
// For each TYPE in: float double
// For each WIDTH in: 1 2 3 4 8 16
#include "arithmetic.h"

/// Returns a + b rounded to odd: the sum itself if it is exact or not finite, and otherwise the adjacent
/// value whose last bit is set.
INLINE gentype sum_rounded_to_odd(gentype a, gentype b) {
  const Pair sum = exact_sum(a, b);
  const ugentype towards_zero =
      bits_of(sum.high) - ((bits_of(sum.high) ^ bits_of(sum.low)) >> (BITS(TYPE) - 1));
  return magnitude(sum.low) > K(0) ? from_bits(towards_zero | 1) : sum.high;
}

// float implements fma for half, and double for float: each holds products of the narrower type exactly.
#if BITS(TYPE) == 32
#define NARROW halfn
#else
#define NARROW floatn
#endif

OVERLOAD NARROW __weft_fma_in_wider_type(NARROW a, NARROW b, NARROW c) {
  return CONVERT(NARROW, sum_rounded_to_odd(CONVERT(gentype, a) * CONVERT(gentype, b), CONVERT(gentype, c)));
}

#if BITS(TYPE) == 32

OVERLOAD floatn __weft_fma_in_wider_type(floatn a, floatn b, floatn c);

OVERLOAD halfn fma(halfn a, halfn b, halfn c) { return __weft_fma_in_wider_type(a, b, c); }

float __weft_fma_in_integers(float a, float b, float c);

INLINE gentype software_fma(gentype a, gentype b, gentype c) {
  if (!__weft_lacks_doubles()) return __weft_fma_in_wider_type(a, b, c);
#if WIDTH == 1
  return __weft_fma_in_integers(a, b, c);
#else
  gentype result = c;
  for (int i = 0; i < WIDTH; ++i) result[i] = __weft_fma_in_integers(a[i], b[i], c[i]);
  return result;
#endif
}

#else

/// Returns the rounded fma as `high`, and a value with the sign of the rounding error as `low`. No
/// intermediate value may overflow or underflow.
INLINE Pair moderate_fma(gentype a, gentype b, gentype c) {
  const Pair product = unfused_exact_product(a, b);
  const Pair sum = exact_sum(product.high, c);
  return exact_sum(sum.high, sum_rounded_to_odd(sum.low, product.low));
}

/// Returns (x.high + x.low) * 2^n, correctly rounded. Scaling x.high to a subnormal rounds a second time,
/// which is wrong only on a tie, so x.low breaks ties.
INLINE gentype scale_pair(Pair x, intn n) {
  const gentype result = ldexp(x.high, n);
  const gentype half_step = ldexp((gentype)0x1p-1074, -n - 1);
  const mask false_tie = (magnitude(x.high - ldexp(result, -n)) == half_step) & (x.low != 0.0);
  return false_tie ? ldexp(x.high + with_sign(half_step, x.low), n) : result;
}

static RARE gentype extreme_fma(gentype a, gentype b, gentype c) {
  const Normalized x = normalized(a), y = normalized(b), z = normalized(c);
  const igentype exponent = x.exponent + y.exponent;
  // If the exponents differ by more than this, a smaller addend can only break a tie, and a smaller product
  // has no effect.
  const igentype far = 120;
  const igentype distance = z.exponent - exponent;
  const gentype addend = c == 0.0 ? 0.0 : z.mantissa * power_of_two(clamped_integer(distance, -far, far));
  const Pair sum = moderate_fma(with_sign(x.mantissa, a), with_sign(y.mantissa, b), with_sign(addend, c));
  const gentype result = scale_pair(sum, CONVERT(intn, exponent));

  const mask only_c = !is_finite(c) | ((distance > far) & (c != 0.0));
  return is_finite_nonzero(a) & is_finite_nonzero(b) ? (only_c ? c : result) : a * b + c;
}

INLINE gentype software_fma(gentype a, gentype b, gentype c) {
  const mask no_product = (a == 0.0) | (b == 0.0);
  const gentype moderate = moderate_fma(a, b, c).high;
  const gentype result = no_product ? a * b + c : moderate;
  // Take the slow path for tiny products, and after an intermediate overflow, which leaves `moderate`
  // infinite or a NaN.
  if (UNLIKELY_ANY(!no_product & !((magnitude(a * b) > 0x1p-900) & is_finite(moderate))))
    return extreme_fma(a, b, c);
  return result;
}

#endif

OVERLOAD gentype fma(gentype a, gentype b, gentype c) {
  return __weft_has_fma() ? fused(a, b, c) : software_fma(a, b, c);
}
