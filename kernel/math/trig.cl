// The trigonometric functions.
//
// For each TYPE in: float double
// For each WIDTH in: 1 2 3 4 8 16
#include "fast.h"
#include "huge_angles.h"
#include "trig.h"
#include "two_results.h"

/// True if the angle is too large for subtract_pi_multiple to reduce accurately.
INLINE mask is_huge(gentype abs_x) {
  return abs_x > (BITS(TYPE) == 64 && __weft_has_fma() ? K(0x1p40) : K(0x1p20));
}

OVERLOAD gentype sin(gentype x) {
  if (RELAXED) return fast_sin(x);
  const gentype abs_x = magnitude(x);
  const Integral n = nearest_to_product(abs_x, K(M_1_PI));
  gentype sine = flip_sign(sin_up_to_half_pi(subtract_pi_multiple(abs_x, n.real, 1)), sign_if_odd(n.integer));
  if (UNLIKELY_ANY(is_huge(abs_x))) sine = is_huge(abs_x) ? sin_of_huge(abs_x, 0) : sine;
  return flip_sign(sine, sign_of(x));
}

OVERLOAD gentype cos(gentype x) {
  if (RELAXED) return fast_cos(x);
  const gentype abs_x = magnitude(x);
  const Integral n = nearest_integer(mul_add(abs_x, K(M_1_PI), K(0.5)));
  gentype cosine =
      flip_sign(sin_up_to_half_pi(subtract_pi_multiple(abs_x, n.real - K(0.5), 1)), sign_if_odd(n.integer));
  if (UNLIKELY_ANY(is_huge(abs_x))) cosine = is_huge(abs_x) ? sin_of_huge(abs_x, 1) : cosine;
  return cosine;
}

INLINE SinCos accurate_sin_cos(gentype abs_x) {
  const Integral n = nearest_to_product(abs_x, K(M_2_PI));
  SinCos values = sin_cos_of((ReducedAngle){subtract_pi_multiple(abs_x, n.real, 0.5), n.integer});
  if (UNLIKELY_ANY(is_huge(abs_x))) {
    values.sine = is_huge(abs_x) ? sin_of_huge(abs_x, 0) : values.sine;
    values.cosine = is_huge(abs_x) ? sin_of_huge(abs_x, 1) : values.cosine;
  }
  return values;
}

INLINE gentype sin_and_cos(gentype x, private gentype* cosine) {
  const SinCos values = RELAXED ? fast_sin_cos(magnitude(x)) : accurate_sin_cos(magnitude(x));
  *cosine = values.cosine;
  return flip_sign(values.sine, sign_of(x));
}
WITH_SECOND_RESULT(sincos, sin_and_cos, gentype)

OVERLOAD gentype tan(gentype x) {
  gentype cosine;
  const gentype sine = sin_and_cos(x, &cosine);
  return sine / cosine;
}

OVERLOAD gentype sinpi(gentype x) { return sin_pi(x); }

OVERLOAD gentype cospi(gentype x) { return sin_up_to_half_pi((K(0.5) - magnitude(modulo_two(x))) * K(M_PI)); }

/// Dividing sinpi by cospi gives the signs that the specification requires at the zeros and the poles.
OVERLOAD gentype tanpi(gentype x) { return sinpi(x) / cospi(x); }
