// A work-item's position in its work-group and its sub-group.
#pragma once

#include "overloads.h"

#define INLINE static inline __attribute__((always_inline))

static inline uint linear_id_of(size_t x, size_t y, size_t z) {
  return (z * __weft_local_size_1() + y) * __weft_local_size_0() + x;
}

static inline uint own_linear_id(void) {
  return linear_id_of(__weft_local_id_0(), __weft_local_id_1(), __weft_local_id_2());
}

static inline uint items_in_group(void) {
  return __weft_local_size_0() * __weft_local_size_1() * __weft_local_size_2();
}

/// Returns the size of this work-item's sub-group. The last one in a work-group may be partial.
static inline uint lanes_in_sub_group(void) {
  const uint size = __weft_sub_group_size();
  if (items_in_group() % size == 0) return size;
  return __builtin_elementwise_min(size, items_in_group() - __weft_sub_group_id() * size);
}

/// Every uniform sub-group function starts with this, so that all lanes reach its shuffles and ballots
/// together.
static inline void converge_lanes(void) {
  if (__weft_has_independent_lanes()) __weft_sub_group_barrier(0, memory_scope_sub_group);
}
