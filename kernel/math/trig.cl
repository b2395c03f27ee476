// The circular functions.
//
// For each TYPE in: float double
// For each WIDTH in: 1 2 3 4 8 16
#include "fast.h"
#include "huge_angles.h"
#include "trig.h"
#include "two_results.h"

/// Whether subtract_pis would lose accuracy.
INLINE mask is_huge(gentype size) {
  return size > (BITS(TYPE) == 64 && __weft_has_fma() ? K(0x1p40) : K(0x1p20));
}

OVERLOAD gentype sin(gentype x) {
  if (RELAXED) return fast_sin(x);
  const gentype size = magnitude(x);
  const Whole n = nearest_to_product(size, K(M_1_PI));
  gentype sine = flip_sign(sin_to_right_angle(subtract_pis(size, n.real, 1)), sign_if_odd(n.integer));
  if (SELDOM(is_huge(size))) sine = is_huge(size) ? sin_of_huge(size, 0) : sine;
  return flip_sign(sine, sign_of(x));
}

OVERLOAD gentype cos(gentype x) {
  if (RELAXED) return fast_cos(x);
  const gentype size = magnitude(x);
  const Whole n = nearest_whole(mul_add(size, K(M_1_PI), K(0.5)));
  gentype cosine =
      flip_sign(sin_to_right_angle(subtract_pis(size, n.real - K(0.5), 1)), sign_if_odd(n.integer));
  if (SELDOM(is_huge(size))) cosine = is_huge(size) ? sin_of_huge(size, 1) : cosine;
  return cosine;
}

INLINE Direction accurate_direction(gentype size) {
  const Whole n = nearest_to_product(size, K(M_2_PI));
  Direction direction = direction_of((ReducedAngle){subtract_pis(size, n.real, 0.5), n.integer});
  if (SELDOM(is_huge(size))) {
    direction.sine = is_huge(size) ? sin_of_huge(size, 0) : direction.sine;
    direction.cosine = is_huge(size) ? sin_of_huge(size, 1) : direction.cosine;
  }
  return direction;
}

INLINE gentype sin_and_cos(gentype x, private gentype* cosine) {
  const Direction direction = RELAXED ? fast_direction(magnitude(x)) : accurate_direction(magnitude(x));
  *cosine = direction.cosine;
  return flip_sign(direction.sine, sign_of(x));
}
WITH_SECOND_RESULT(sincos, sin_and_cos, gentype)

OVERLOAD gentype tan(gentype x) {
  gentype cosine;
  const gentype sine = sin_and_cos(x, &cosine);
  return sine / cosine;
}

OVERLOAD gentype sinpi(gentype x) { return sin_of_half_turns(x); }

OVERLOAD gentype cospi(gentype x) {
  return sin_to_right_angle((K(0.5) - magnitude(within_a_turn(x))) * K(M_PI));
}

/// The quotient has the specified signs at the zeros and the poles.
OVERLOAD gentype tanpi(gentype x) { return sinpi(x) / cospi(x); }
