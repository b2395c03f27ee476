// Moves a scalar between the lanes of a sub-group. For files that are compiled for each scalar TYPE.
#pragma once

#include "lane_sets.h"
#include "type_traits.h"

/// Returns the `x` of lane `lane`, modulo the sub-group size.
static inline TYPE from_lane(TYPE x, uint lane) {
#if BITS(TYPE) == 64
  const UNSIGNED(TYPE) bits = __weft_shuffle_64(__builtin_astype(x, ulong), lane);
#else
  const UNSIGNED(TYPE) bits = __weft_shuffle_32(__builtin_astype(x, UNSIGNED(TYPE)), lane);
#endif
  return __builtin_astype(bits, TYPE);
}
