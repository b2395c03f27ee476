// Broadcasts, shuffles and rotations within a sub-group.
//
// For each TYPE in: char uchar short ushort int uint long ulong half float double
#include "shuffle.h"

OVERLOAD TYPE sub_group_shuffle(TYPE x, uint lane) { return from_lane(x, lane); }
OVERLOAD TYPE sub_group_shuffle_xor(TYPE x, uint mask) { return from_lane(x, __weft_lane() ^ mask); }
OVERLOAD TYPE sub_group_shuffle_up(TYPE x, uint delta) { return from_lane(x, __weft_lane() - delta); }
OVERLOAD TYPE sub_group_shuffle_down(TYPE x, uint delta) { return from_lane(x, __weft_lane() + delta); }

OVERLOAD TYPE sub_group_rotate(TYPE x, int delta) { return from_lane(x, __weft_lane() + delta); }

OVERLOAD TYPE sub_group_clustered_rotate(TYPE x, int delta, uint cluster_size) {
  const uint within = cluster_size - 1;
  return from_lane(x, (__weft_lane() & ~within) | ((__weft_lane() + delta) & within));
}

OVERLOAD TYPE sub_group_broadcast_first(TYPE x) { return from_lane(x, lowest_lane(active_lanes())); }

OVERLOAD int sub_group_non_uniform_all_equal(TYPE x) {
  return is_empty(ballot(x != sub_group_broadcast_first(x)));
}

#define DEFINE_VECTOR_BROADCAST(width, name)                                   \
  OVERLOAD PASTE(TYPE, width) name(PASTE(TYPE, width) x, uint lane) {          \
    _Pragma("unroll") for (int i = 0; i < width; ++i) x[i] = name(x[i], lane); \
    return x;                                                                  \
  }

OVERLOAD TYPE sub_group_non_uniform_broadcast(TYPE x, uint lane) { return from_lane(x, lane); }
FOR_EACH_VECTOR_WIDTH(DEFINE_VECTOR_BROADCAST, sub_group_non_uniform_broadcast)

OVERLOAD TYPE sub_group_broadcast(TYPE x, uint lane) {
  converge_lanes();
  return from_lane(x, lane);
}
FOR_EACH_VECTOR_WIDTH(DEFINE_VECTOR_BROADCAST, sub_group_broadcast)
