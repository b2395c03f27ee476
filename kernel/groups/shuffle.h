// Moves a scalar between the lanes of a sub-group, in a file that is compiled for each TYPE.
#pragma once

#include "group.h"
#include "type_traits.h"

/// The `x` of that lane, modulo the sub-group size.
static inline TYPE from_lane(TYPE x, uint lane) {
#if BITS(TYPE) == 64
  const UNSIGNED(TYPE) bits = __weft_shuffle_64(__builtin_astype(x, ulong), lane);
#else
  const UNSIGNED(TYPE) bits = __weft_shuffle_32(__builtin_astype(x, UNSIGNED(TYPE)), lane);
#endif
  return __builtin_astype(bits, TYPE);
}
