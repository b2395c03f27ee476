// Sets of a sub-group's lanes.
#pragma once

#include "group.h"

/// Lane `i` is bit `i % 32` of word `i / 32`. The words beyond the sub-group size are always zero.
typedef struct {
  uint words[4];
} LaneSet;

/// Visits the words that have lanes. The compiler drops the code for the others, so a sub-group of up to 32
/// lanes pays for only one word.
#define FOR_EACH_WORD(w) \
  _Pragma("unroll") for (uint w = 0; w < 4; ++w) if (w == 0 || 32 * w < __weft_sub_group_size())

/// The LaneSet whose word `w` is `word`.
#define LANE_SET(w, word)                      \
  ({                                           \
    LaneSet result = {{0}};                    \
    FOR_EACH_WORD(w) result.words[w] = (word); \
    result;                                    \
  })

/// Returns the lanes that make this call with `predicate` true.
INLINE LaneSet ballot(bool predicate) { return LANE_SET(w, __weft_ballot(predicate, w)); }
INLINE LaneSet active_lanes(void) { return ballot(true); }

// In this file, shift counts are taken modulo 32, as everywhere in OpenCL C.

/// Returns the lanes [0, count).
INLINE LaneSet first_lanes(uint count) {
  return LANE_SET(w, count >= 32 * (w + 1) ? ~0U : count < 32 * w ? 0 : (1U << count) - 1);
}
INLINE LaneSet lower_lanes(void) { return first_lanes(__weft_lane()); }

/// Returns the aligned run of `size` lanes that contains this lane. `size` is a power of two.
INLINE LaneSet own_cluster(uint size) {
  const uint first = __weft_lane() & -size;
  return LANE_SET(w, size >= 32        ? ((32 * w & -size) == first ? ~0U : 0)
                     : first / 32 == w ? ((1U << size) - 1) << first
                                       : 0);
}
INLINE LaneSet own_lane(void) { return own_cluster(1); }

INLINE LaneSet both(LaneSet a, LaneSet b) { return LANE_SET(w, a.words[w] & b.words[w]); }
INLINE LaneSet either(LaneSet a, LaneSet b) { return LANE_SET(w, a.words[w] | b.words[w]); }
INLINE LaneSet without(LaneSet a, LaneSet b) { return LANE_SET(w, a.words[w] & ~b.words[w]); }

INLINE bool is_empty(LaneSet lanes) {
  return (lanes.words[0] | lanes.words[1] | lanes.words[2] | lanes.words[3]) == 0;
}

INLINE bool has_lane(LaneSet lanes, uint lane) {
  uint word = lanes.words[0];
  FOR_EACH_WORD(w) word = lane / 32 == w ? lanes.words[w] : word;
  return word >> lane & 1;
}

INLINE uint count_lanes(LaneSet lanes) {
  uint count = 0;
  FOR_EACH_WORD(w) count += __builtin_popcount(lanes.words[w]);
  return count;
}

/// Returns -1 for the empty set.
INLINE int highest_lane(LaneSet lanes) {
  int lane = -1;
  FOR_EACH_WORD(w)
  lane = w == 0 || lanes.words[w] != 0 ? 32 * w + 31 - __builtin_clzg(lanes.words[w], 32) : lane;
  return lane;
}

/// Returns -1 for the empty set.
INLINE int lowest_lane(LaneSet lanes) {
  int lane = -1;
  FOR_EACH_WORD(w) lane = lane < 0 && lanes.words[w] != 0 ? 32 * w + __builtin_ctz(lanes.words[w]) : lane;
  return lane;
}
