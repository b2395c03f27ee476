// Reductions and scans over a sub-group. Each is built from an inclusive scan, which takes log2(size) steps.
//
// For each TYPE in: char uchar short ushort int uint long ulong half float double
#include "scan.h"

/// An inclusive scan over only `lanes`, by pointer jumping. Each lane starts with a link to the previous lane
/// in the set, and each step doubles the distance that the links span.
INLINE TYPE scan_some(Operation operation, TYPE x, LaneSet lanes) {
  int link = highest_lane(both(lanes, lower_lanes()));
  FOR_EACH_STEP(step) {
    const TYPE lower = from_lane(x, link);
    const int next = __weft_shuffle_32(link, link);
    x = link >= 0 ? combine(operation, lower, x) : x;
    link = link >= 0 ? next : link;
  }
  return x;
}

/// Returns the `total` of another lane, or the operation's identity if `lane` is negative.
INLINE TYPE total_at(int lane, Operation operation, TYPE total) {
  const TYPE other = from_lane(total, lane);
  return lane >= 0 ? other : identity(operation);
}

INLINE TYPE reduce_some(Operation operation, TYPE x, LaneSet lanes) {
  return from_lane(scan_some(operation, x, lanes), highest_lane(lanes));
}

#define DEFINE_UNIFORM(name, operation)                                                    \
  OVERLOAD TYPE sub_group_scan_inclusive_##name(TYPE x) { return scan_all(operation, x); } \
  OVERLOAD TYPE sub_group_scan_exclusive_##name(TYPE x) {                                  \
    return total_at(__weft_lane() - 1, operation, scan_all(operation, x));                 \
  }                                                                                        \
  OVERLOAD TYPE sub_group_reduce_##name(TYPE x) {                                          \
    return from_lane(scan_all(operation, x), highest_lane(active_lanes()));                \
  }

#define DEFINE_NON_UNIFORM(name, operation)                                                               \
  OVERLOAD TYPE sub_group_non_uniform_scan_inclusive_##name(TYPE x) {                                     \
    return scan_some(operation, x, active_lanes());                                                       \
  }                                                                                                       \
  OVERLOAD TYPE sub_group_non_uniform_scan_exclusive_##name(TYPE x) {                                     \
    const LaneSet lanes = active_lanes();                                                                 \
    return total_at(highest_lane(both(lanes, lower_lanes())), operation, scan_some(operation, x, lanes)); \
  }                                                                                                       \
  OVERLOAD TYPE sub_group_non_uniform_reduce_##name(TYPE x) {                                             \
    return reduce_some(operation, x, active_lanes());                                                     \
  }                                                                                                       \
  OVERLOAD TYPE sub_group_clustered_reduce_##name(TYPE x, uint cluster_size) {                            \
    return reduce_some(operation, x, both(active_lanes(), own_cluster(cluster_size)));                    \
  }

DEFINE_UNIFORM(add, ADD)
DEFINE_UNIFORM(min, MIN)
DEFINE_UNIFORM(max, MAX)

DEFINE_NON_UNIFORM(add, ADD)
DEFINE_NON_UNIFORM(mul, MUL)
DEFINE_NON_UNIFORM(min, MIN)
DEFINE_NON_UNIFORM(max, MAX)
#if !IS_FLOAT(TYPE)
DEFINE_NON_UNIFORM(and, AND)
DEFINE_NON_UNIFORM(or, OR)
DEFINE_NON_UNIFORM(xor, XOR)
#endif
