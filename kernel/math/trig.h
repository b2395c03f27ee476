// Argument reduction and polynomials for sin and cos, which other functions use too.
#pragma once

#include "rounding.h"

#define ODD_POLYNOMIAL(x, terms) mul_add(POLYNOMIAL((x) * (x), terms), (x) * (x) * (x), x)

OVERLOAD gentype fma(gentype a, gentype b, gentype c);

/// Returns x - count * fraction * pi, almost exactly despite the cancellation (Cody-Waite reduction).
/// `fraction` is 1 or 1/2.
INLINE gentype subtract_pi_multiple(gentype x, gentype count, sgentype fraction) {
  if (__weft_has_fma()) {
#pragma unroll
    for (int i = 0; i < COUNT(pi_pieces); ++i) x = fused(count, -fraction * pi_pieces[i], x);
    return x;
  }
  if (BITS(TYPE) == 32 && __weft_lacks_doubles()) {
#pragma nounroll
    for (int i = 0; i < COUNT(pi_pieces); ++i) x = fma(count, (gentype)(-fraction * pi_pieces[i]), x);
    return x;
  }
  doublen rest = CONVERT(doublen, x);
#pragma unroll
  for (int i = 0; i < COUNT(short_pi_pieces); ++i)
    rest -= CONVERT(doublen, count) * (fraction * short_pi_pieces[i]);
  return CONVERT(gentype, rest);
}

/// Returns sin(x), for |x| up to slightly more than pi/2. The clamp keeps rounding errors from exceeding 1.
INLINE gentype sin_up_to_half_pi(gentype x) {
  return clamped(ODD_POLYNOMIAL(x, wide_sin_terms), K(-1), K(1));
}

/// Returns |x| minus the nearest even integer, which is in [-1, 1]. This is the argument reduction of sinpi.
INLINE gentype modulo_two(gentype x) {
  return mul_add(round_to_even(magnitude(x) * K(0.5)), K(-2), magnitude(x));
}

INLINE gentype sin_pi(gentype x) {
  const gentype angle = modulo_two(x);
  const gentype mirrored = clamped(angle, K(-1) - angle, K(1) - angle);
  return flip_sign(sin_up_to_half_pi(mirrored * K(M_PI)), sign_of(x));
}

/// The angle rest + quadrant * pi/2, where |rest| is at most slightly more than pi/4.
typedef struct {
  gentype rest;
  igentype quadrant;
} ReducedAngle;

typedef struct {
  gentype sine, cosine;
} SinCos;

INLINE SinCos sin_cos_of(ReducedAngle angle) {
  const gentype x = angle.rest;
  const gentype sine = ODD_POLYNOMIAL(x, sin_terms);
  const gentype cosine = mul_add(POLYNOMIAL(x * x, cos_terms), x * x, K(1));
  const mask odd = (angle.quadrant & 1) != 0;
  const ugentype half_turn = AS(ugentype, angle.quadrant) << (BITS(TYPE) - 2) & SIGN_BIT;
  return (SinCos){flip_sign(odd ? cosine : sine, half_turn), flip_sign(odd ? -sine : cosine, half_turn)};
}
