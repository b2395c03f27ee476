// Reductions and scans over a sub-group. All are made from an inclusive scan in log2(size) steps.
//
// For each TYPE in: char uchar short ushort int uint long ulong half float double
#include "scan.h"

/// Lanes that make no call hold nothing, so each lane links to the one before it in `lanes`, and each step
/// doubles the reach of the links.
INLINE TYPE scan_some(Operation operation, TYPE x, uint lanes) {
  int link = highest_lane(lanes & lower_lanes());
  FOR_EACH_STEP(step) {
    const TYPE lower = from_lane(x, link);
    const int next = __weft_shuffle_32(link, link);
    x = link >= 0 ? combine(operation, lower, x) : x;
    link = link >= 0 ? next : link;
  }
  return x;
}

/// The running total of another lane, or of none if `lane` is negative.
INLINE TYPE total_at(int lane, Operation operation, TYPE total) {
  const TYPE other = from_lane(total, lane);
  return lane >= 0 ? other : identity(operation);
}

INLINE TYPE reduce_some(Operation operation, TYPE x, uint lanes) {
  return from_lane(scan_some(operation, x, lanes), highest_lane(lanes));
}

static uint own_cluster(uint size) { return first_lanes(size) << (__weft_lane() & -size); }

#define DEFINE_UNIFORM(name, operation)                                                    \
  OVERLOAD TYPE sub_group_scan_inclusive_##name(TYPE x) { return scan_all(operation, x); } \
  OVERLOAD TYPE sub_group_scan_exclusive_##name(TYPE x) {                                  \
    return total_at(__weft_lane() - 1, operation, scan_all(operation, x));                 \
  }                                                                                        \
  OVERLOAD TYPE sub_group_reduce_##name(TYPE x) {                                          \
    return from_lane(scan_all(operation, x), highest_lane(active_lanes()));                \
  }

#define DEFINE_NON_UNIFORM(name, operation)                                                          \
  OVERLOAD TYPE sub_group_non_uniform_scan_inclusive_##name(TYPE x) {                                \
    return scan_some(operation, x, active_lanes());                                                  \
  }                                                                                                  \
  OVERLOAD TYPE sub_group_non_uniform_scan_exclusive_##name(TYPE x) {                                \
    const uint lanes = active_lanes();                                                               \
    return total_at(highest_lane(lanes & lower_lanes()), operation, scan_some(operation, x, lanes)); \
  }                                                                                                  \
  OVERLOAD TYPE sub_group_non_uniform_reduce_##name(TYPE x) {                                        \
    return reduce_some(operation, x, active_lanes());                                                \
  }                                                                                                  \
  OVERLOAD TYPE sub_group_clustered_reduce_##name(TYPE x, uint cluster_size) {                       \
    return reduce_some(operation, x, active_lanes() & own_cluster(cluster_size));                    \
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
