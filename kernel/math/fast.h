// The shorter formulas behind native_, half_ and relaxed maths. They keep about 17 bits.
#pragma once

#include "log.h"
#include "trig.h"

/// The specification relaxes only float.
#define RELAXED (BITS(TYPE) == 32 && __weft_relaxed_math())

/// sin(x - count * pi), with the sign of (-1)^parity. The absolute error grows with x unless mul_add is
/// fused.
INLINE gentype fast_shifted_sin(gentype x, gentype count, igentype parity) {
  const gentype rest = mul_add(count, -pi_pieces[1], mul_add(count, -pi_pieces[0], x));
  return flip_sign(ODD_POLYNOMIAL(rest, fast_sin_terms), sign_if_odd(parity));
}

INLINE gentype fast_sin(gentype x) {
  const Whole n = nearest_to_product(x, K(M_1_PI));
  return fast_shifted_sin(x, n.real, n.integer);
}

INLINE gentype fast_cos(gentype x) {
  const Whole n = nearest_whole(mul_add(x, K(M_1_PI), K(0.5)));
  return fast_shifted_sin(x, n.real - K(0.5), n.integer);
}
