// A work-item's place in its work-group and its sub-group.
#pragma once

#include "overloads.h"

static inline uint linear_id_of(size_t x, size_t y, size_t z) {
  return (z * __weft_local_size_1() + y) * __weft_local_size_0() + x;
}

static inline uint own_linear_id(void) {
  return linear_id_of(__weft_local_id_0(), __weft_local_id_1(), __weft_local_id_2());
}

static inline uint items_in_group(void) {
  return __weft_local_size_0() * __weft_local_size_1() * __weft_local_size_2();
}

/// The last sub-group of a group may be partial.
static inline uint lanes_in_sub_group(void) {
  const uint size = __weft_sub_group_size();
  if (items_in_group() % size == 0) return size;
  return __builtin_elementwise_min(size, items_in_group() - __weft_sub_group_id() * size);
}

/// Starts a function that the whole sub-group calls, so that no lane is left behind.
static inline void gather_lanes(void) {
  if (__weft_is_gpu()) __weft_sub_group_barrier();
}

// Sets of lanes, with a bit for each.
static inline uint active_lanes(void) { return __weft_ballot(true); }
static inline uint first_lanes(uint count) { return count >= 32 ? ~0U : (1U << count) - 1; }
static inline uint own_lane(void) { return 1U << __weft_lane(); }
static inline uint lower_lanes(void) { return own_lane() - 1; }

/// -1 for the empty set.
static inline int highest_lane(uint lanes) { return 31 - __builtin_clzg(lanes, 32); }
static inline int lowest_lane(uint lanes) { return __builtin_ctzg(lanes, -1); }
