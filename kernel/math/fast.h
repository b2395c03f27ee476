// Cheaper approximations for the native_ and half_ functions and relaxed maths. The sines and cosines are no
// coarser than a GPU's, since programs that check their results expect that.
#pragma once

#include "log.h"
#include "trig.h"

/// True if relaxed maths applies. The specification relaxes the error bounds only for float.
#define RELAXED (BITS(TYPE) == 32 && __weft_relaxed_math())

/// Returns sin(rest) * (-1)^parity. The result is clamped to [-1, 1], in case the angle was too large to
/// reduce.
INLINE gentype fast_sin_of_rest(gentype rest, igentype parity) {
  return flip_sign(clamped(ODD_POLYNOMIAL(rest, fast_sin_terms), K(-1), K(1)), sign_if_odd(parity));
}

/// Returns sin(x - count * pi) * (-1)^parity. Without FMA, the absolute error grows with x.
INLINE gentype fast_shifted_sin(gentype x, gentype count, igentype parity) {
  return fast_sin_of_rest(mul_add(count, -pi_pieces[1], mul_add(count, -pi_pieces[0], x)), parity);
}

INLINE gentype fast_sin(gentype x) {
  const Integral n = nearest_to_product(x, K(M_1_PI));
  return fast_shifted_sin(x, n.real, n.integer);
}

INLINE gentype fast_cos(gentype x) {
  const Integral n = nearest_integer(mul_add(x, K(M_1_PI), K(0.5)));
  return fast_shifted_sin(x, n.real - K(0.5), n.integer);
}

/// Returns the sine and cosine of `abs_x`. They are accurate up to 2^20, and stay within [-1, 1] beyond that.
INLINE SinCos fast_sin_cos(gentype abs_x) {
  const Integral n = nearest_to_product(abs_x, K(M_2_PI));
  return sin_cos_of(
      (ReducedAngle){clamped(subtract_pi_multiple(abs_x, n.real, 0.5), K(-1), K(1)), n.integer});
}
