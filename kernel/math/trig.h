// The parts of the circular functions that others share.
#pragma once

#include "rounding.h"

#define ODD_POLYNOMIAL(x, terms) mul_add(POLYNOMIAL((x) * (x), terms), (x) * (x) * (x), x)

/// x - count * fraction * pi, nearly exact in spite of the cancellation. `fraction` is 1 or 1/2.
INLINE gentype subtract_pis(gentype x, gentype count, sgentype fraction) {
  if (__weft_has_fma()) {
#pragma unroll
    for (int i = 0; i < COUNT(pi_pieces); ++i) x = fused(count, -fraction * pi_pieces[i], x);
    return x;
  }
  doublen rest = CONVERT(doublen, x);
#pragma unroll
  for (int i = 0; i < COUNT(short_pi_pieces); ++i)
    rest -= CONVERT(doublen, count) * (fraction * short_pi_pieces[i]);
  return CONVERT(gentype, rest);
}

/// Needs |x| <= pi/2, or a little more. Rounding errors must not carry it past 1.
INLINE gentype sin_to_right_angle(gentype x) {
  return within(ODD_POLYNOMIAL(x, wide_sin_terms), K(-1), K(1));
}

/// |x| less a whole number of turns, in [-1, 1]. `x` is in half turns.
INLINE gentype within_a_turn(gentype x) {
  return mul_add(round_to_even(magnitude(x) * K(0.5)), K(-2), magnitude(x));
}

INLINE gentype sin_of_half_turns(gentype x) {
  const gentype angle = within_a_turn(x);
  const gentype mirrored = within(angle, K(-1) - angle, K(1) - angle);
  return flip_sign(sin_to_right_angle(mirrored * K(M_PI)), sign_of(x));
}

/// The angle rest + right_angles * pi/2, with |rest| <= pi/4 or a little more.
typedef struct {
  gentype rest;
  igentype right_angles;
} ReducedAngle;

typedef struct {
  gentype sine, cosine;
} Direction;

INLINE Direction direction_of(ReducedAngle angle) {
  const gentype x = angle.rest;
  const gentype sine = ODD_POLYNOMIAL(x, sin_terms);
  const gentype cosine = mul_add(POLYNOMIAL(x * x, cos_terms), x * x, K(1));
  const mask odd = (angle.right_angles & 1) != 0;
  const ugentype half_turn = AS(ugentype, angle.right_angles) << (BITS(TYPE) - 2) & SIGN_BIT;
  return (Direction){flip_sign(odd ? cosine : sine, half_turn), flip_sign(odd ? -sine : cosine, half_turn)};
}
