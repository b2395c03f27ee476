// The sub-group functions that take no gentype: queries, barriers, votes and ballots.
#include "group.h"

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

OVERLOAD void sub_group_barrier(cl_mem_fence_flags) { __weft_sub_group_barrier(); }

OVERLOAD void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  atomic_work_item_fence(flags, memory_order_release, scope);
  __weft_sub_group_barrier();
  atomic_work_item_fence(flags, memory_order_acquire, scope);
}

OVERLOAD int sub_group_non_uniform_all(int predicate) { return __weft_ballot(predicate == 0) == 0; }
OVERLOAD int sub_group_non_uniform_any(int predicate) { return __weft_ballot(predicate != 0) != 0; }
OVERLOAD int sub_group_all(int predicate) {
  gather_lanes();
  return sub_group_non_uniform_all(predicate);
}
OVERLOAD int sub_group_any(int predicate) {
  gather_lanes();
  return sub_group_non_uniform_any(predicate);
}
OVERLOAD int sub_group_elect(void) { return (active_lanes() & lower_lanes()) == 0; }

// A sub-group has at most 32 lanes, so only the first word of a ballot counts.
static uint4 as_ballot(uint lanes) { return (uint4)(lanes, 0, 0, 0); }
static uint existing(uint lanes) { return lanes & first_lanes(__weft_sub_group_size()); }

OVERLOAD uint4 sub_group_ballot(int predicate) { return as_ballot(__weft_ballot(predicate != 0)); }
OVERLOAD int sub_group_inverse_ballot(uint4 ballot) { return (ballot.x & own_lane()) != 0; }
OVERLOAD int sub_group_ballot_bit_extract(uint4 ballot, uint lane) { return ballot.x >> lane & 1; }
OVERLOAD uint sub_group_ballot_bit_count(uint4 ballot) { return __builtin_popcount(existing(ballot.x)); }
OVERLOAD uint sub_group_ballot_find_lsb(uint4 ballot) { return lowest_lane(existing(ballot.x)); }
OVERLOAD uint sub_group_ballot_find_msb(uint4 ballot) { return highest_lane(existing(ballot.x)); }
OVERLOAD uint sub_group_ballot_exclusive_scan(uint4 ballot) {
  return __builtin_popcount(ballot.x & lower_lanes());
}
OVERLOAD uint sub_group_ballot_inclusive_scan(uint4 ballot) {
  return __builtin_popcount(ballot.x & (lower_lanes() | own_lane()));
}

OVERLOAD uint4 get_sub_group_eq_mask(void) { return as_ballot(own_lane()); }
OVERLOAD uint4 get_sub_group_lt_mask(void) { return as_ballot(lower_lanes()); }
OVERLOAD uint4 get_sub_group_le_mask(void) { return as_ballot(lower_lanes() | own_lane()); }
OVERLOAD uint4 get_sub_group_ge_mask(void) { return as_ballot(existing(~lower_lanes())); }
OVERLOAD uint4 get_sub_group_gt_mask(void) { return as_ballot(existing(~(lower_lanes() | own_lane()))); }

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
