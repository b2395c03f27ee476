// Broadcasts, reductions and scans over a work-group. Each ends with a barrier, which frees the scratch
// memory for the next.
//
// For each TYPE in: int uint long ulong half float double
#include "operations.h"

static TYPE broadcast(TYPE x, uint source) {
  local TYPE* slot = __weft_group_scratch();
  if (own_linear_id() == source) *slot = x;
  __weft_barrier();
  const TYPE result = *slot;
  __weft_barrier();
  return result;
}

OVERLOAD TYPE work_group_broadcast(TYPE value, size_t x) { return broadcast(value, x); }
OVERLOAD TYPE work_group_broadcast(TYPE value, size_t x, size_t y) {
  return broadcast(value, linear_id_of(x, y, 0));
}
OVERLOAD TYPE work_group_broadcast(TYPE value, size_t x, size_t y, size_t z) {
  return broadcast(value, linear_id_of(x, y, z));
}

/// Combines the values of the first `count` work-items. One work-item does it for all: a group runs on one
/// thread, where a tree would only add barriers.
INLINE TYPE combine_first(uint count, Operation operation, TYPE x) {
  local TYPE* totals = __weft_group_scratch();
  totals[own_linear_id() + 1] = x;
  __weft_barrier();
  if (own_linear_id() == 0) {
    totals[0] = identity(operation);
    TYPE total = totals[1];
#pragma nounroll
    for (uint i = 2; i <= items_in_group(); ++i) totals[i] = total = combine(operation, total, totals[i]);
  }
  __weft_barrier();
  const TYPE result = totals[count];
  __weft_barrier();
  return result;
}

#define DEFINE_COLLECTIVES(name, operation)                                                                \
  OVERLOAD TYPE work_group_reduce_##name(TYPE x) { return combine_first(items_in_group(), operation, x); } \
  OVERLOAD TYPE work_group_scan_exclusive_##name(TYPE x) {                                                 \
    return combine_first(own_linear_id(), operation, x);                                                   \
  }                                                                                                        \
  OVERLOAD TYPE work_group_scan_inclusive_##name(TYPE x) {                                                 \
    return combine_first(own_linear_id() + 1, operation, x);                                               \
  }

DEFINE_COLLECTIVES(add, ADD)
DEFINE_COLLECTIVES(min, MIN)
DEFINE_COLLECTIVES(max, MAX)
