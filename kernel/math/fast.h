// The shorter formulas behind native_, half_ and relaxed maths. They keep about 17 bits.
#pragma once

#include "log.h"
#include "trig.h"

/// The specification relaxes only float.
#define RELAXED (BITS(TYPE) == 32 && __weft_relaxed_math())

/// sin(rest) * (-1)^parity. Even the rest of an angle that is too large to reduce gives a number in [-1, 1].
INLINE gentype fast_sin_of_rest(gentype rest, igentype parity) {
  return flip_sign(within(ODD_POLYNOMIAL(rest, fast_sin_terms), K(-1), K(1)), sign_if_odd(parity));
}

/// The same for x - count * pi. The absolute error grows with x unless mul_add is
/// fused.
INLINE gentype fast_shifted_sin(gentype x, gentype count, igentype parity) {
  return fast_sin_of_rest(mul_add(count, -pi_pieces[1], mul_add(count, -pi_pieces[0], x)), parity);
}

INLINE gentype fast_sin(gentype x) {
  const Whole n = nearest_to_product(x, K(M_1_PI));
  return fast_shifted_sin(x, n.real, n.integer);
}

INLINE gentype fast_cos(gentype x) {
  const Whole n = nearest_whole(mul_add(x, K(M_1_PI), K(0.5)));
  return fast_shifted_sin(x, n.real - K(0.5), n.integer);
}

/// Accurate up to 2^20, and still some direction beyond that.
INLINE Direction fast_direction(gentype size) {
  const Whole n = nearest_to_product(size, K(M_2_PI));
  return direction_of((ReducedAngle){within(subtract_pis(size, n.real, 0.5), K(-1), K(1)), n.integer});
}
