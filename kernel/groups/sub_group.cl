// The sub-group functions that take no gentype: queries, barriers, votes and ballots.
#include "lane_sets.h"

static uint sub_groups_for(uint items) {
  return (items + __weft_sub_group_size() - 1) / __weft_sub_group_size();
}

static uint items_in_enqueued_group(void) {
  return __weft_enqueued_local_size_0() * __weft_enqueued_local_size_1() * __weft_enqueued_local_size_2();
}

OVERLOAD uint get_sub_group_size(void) { return lanes_in_sub_group(); }
OVERLOAD uint get_max_sub_group_size(void) { return __weft_sub_group_size(); }
OVERLOAD uint get_num_sub_groups(void) { return sub_groups_for(items_in_group()); }
OVERLOAD uint get_enqueued_num_sub_groups(void) { return sub_groups_for(items_in_enqueued_group()); }
OVERLOAD uint get_sub_group_id(void) { return __weft_sub_group_id(); }
OVERLOAD uint get_sub_group_local_id(void) { return __weft_lane(); }

OVERLOAD void sub_group_barrier(cl_mem_fence_flags flags) {
  __weft_sub_group_barrier(flags, memory_scope_sub_group);
}

OVERLOAD void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  __weft_fence(flags, memory_order_release, scope);
  __weft_sub_group_barrier(flags, scope);
  __weft_fence(flags, memory_order_acquire, scope);
}

OVERLOAD int sub_group_non_uniform_all(int predicate) { return is_empty(ballot(predicate == 0)); }
OVERLOAD int sub_group_non_uniform_any(int predicate) { return !is_empty(ballot(predicate != 0)); }
OVERLOAD int sub_group_all(int predicate) {
  converge_lanes();
  return sub_group_non_uniform_all(predicate);
}
OVERLOAD int sub_group_any(int predicate) {
  converge_lanes();
  return sub_group_non_uniform_any(predicate);
}
OVERLOAD int sub_group_elect(void) { return is_empty(both(active_lanes(), lower_lanes())); }

INLINE uint4 to_mask(LaneSet lanes) {
  return (uint4)(lanes.words[0], lanes.words[1], lanes.words[2], lanes.words[3]);
}
INLINE LaneSet from_mask(uint4 mask) { return LANE_SET(w, mask[w]); }
INLINE LaneSet all_lanes(void) { return first_lanes(__weft_sub_group_size()); }
INLINE LaneSet lanes_up_to_own(void) { return either(lower_lanes(), own_lane()); }
/// The functions on ballots ignore the bits beyond the maximum sub-group size.
INLINE LaneSet lanes_in(uint4 mask) { return both(from_mask(mask), all_lanes()); }

OVERLOAD uint4 sub_group_ballot(int predicate) { return to_mask(ballot(predicate != 0)); }
OVERLOAD int sub_group_inverse_ballot(uint4 mask) { return !is_empty(both(from_mask(mask), own_lane())); }
OVERLOAD int sub_group_ballot_bit_extract(uint4 mask, uint lane) { return has_lane(from_mask(mask), lane); }
OVERLOAD uint sub_group_ballot_bit_count(uint4 mask) { return count_lanes(lanes_in(mask)); }
OVERLOAD uint sub_group_ballot_find_lsb(uint4 mask) { return lowest_lane(lanes_in(mask)); }
OVERLOAD uint sub_group_ballot_find_msb(uint4 mask) { return highest_lane(lanes_in(mask)); }
OVERLOAD uint sub_group_ballot_exclusive_scan(uint4 mask) {
  return count_lanes(both(from_mask(mask), lower_lanes()));
}
OVERLOAD uint sub_group_ballot_inclusive_scan(uint4 mask) {
  return count_lanes(both(from_mask(mask), lanes_up_to_own()));
}

OVERLOAD uint4 get_sub_group_eq_mask(void) { return to_mask(own_lane()); }
OVERLOAD uint4 get_sub_group_lt_mask(void) { return to_mask(lower_lanes()); }
OVERLOAD uint4 get_sub_group_le_mask(void) { return to_mask(lanes_up_to_own()); }
OVERLOAD uint4 get_sub_group_ge_mask(void) { return to_mask(without(all_lanes(), lower_lanes())); }
OVERLOAD uint4 get_sub_group_gt_mask(void) { return to_mask(without(all_lanes(), lanes_up_to_own())); }

#define DEFINE_LOGICAL(name)                                                         \
  OVERLOAD int sub_group_non_uniform_reduce_logical_##name(int x) {                  \
    return sub_group_non_uniform_reduce_##name(x != 0);                              \
  }                                                                                  \
  OVERLOAD int sub_group_non_uniform_scan_inclusive_logical_##name(int x) {          \
    return sub_group_non_uniform_scan_inclusive_##name(x != 0);                      \
  }                                                                                  \
  OVERLOAD int sub_group_non_uniform_scan_exclusive_logical_##name(int x) {          \
    return sub_group_non_uniform_scan_exclusive_##name(x != 0) != 0;                 \
  }                                                                                  \
  OVERLOAD int sub_group_clustered_reduce_logical_##name(int x, uint cluster_size) { \
    return sub_group_clustered_reduce_##name(x != 0, cluster_size);                  \
  }

DEFINE_LOGICAL(and)
DEFINE_LOGICAL(or)
DEFINE_LOGICAL(xor)
