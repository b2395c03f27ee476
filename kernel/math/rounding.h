// Rounding to integers, with the processor's rounding instructions if it has them.
#pragma once

#include "arithmetic.h"

/// Rounds a non-negative number to nearest even, by adding and subtracting 2^FRACTION_BITS. All numbers of
/// that size or more are integers.
INLINE gentype rounded_by_adding(gentype abs_x) {
  const gentype step = abs_x < TWO_TO_THE(FRACTION_BITS) ? (gentype)TWO_TO_THE(FRACTION_BITS) : K(0);
  return abs_x + step - step;
}

INLINE gentype round_to_even(gentype x) {
  if (__weft_has_rounding()) return __builtin_elementwise_roundeven(x);
  return flip_sign(rounded_by_adding(magnitude(x)), sign_of(x));
}

INLINE gentype round_down(gentype x) {
  if (__weft_has_rounding()) return __builtin_elementwise_floor(x);
  const gentype nearest = flip_sign(rounded_by_adding(magnitude(x)), sign_of(x));
  return nearest - (nearest > x ? (gentype)1 : K(0));
}

INLINE gentype round_up(gentype x) {
  if (__weft_has_rounding()) return __builtin_elementwise_ceil(x);
  return -round_down(-x);
}

INLINE gentype round_to_zero(gentype x) {
  if (__weft_has_rounding()) return __builtin_elementwise_trunc(x);
  const gentype nearest = rounded_by_adding(magnitude(x));
  return flip_sign(nearest - (nearest > magnitude(x) ? (gentype)1 : K(0)), sign_of(x));
}
