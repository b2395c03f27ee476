// Broadcasts, reductions and scans over a work-group. Each ends with a barrier, which frees the scratch
// memory for the next.
//
// For each TYPE in: int uint long ulong half float double
#include "scan.h"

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

/// On a CPU one work-item does it for all: a group runs on one thread, where a tree would only add barriers.
INLINE TYPE combine_in_turn(uint count, Operation operation, TYPE x) {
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

/// On a GPU each sub-group scans its own values, and leaves its total for the others.
INLINE TYPE combine_by_sub_groups(uint count, Operation operation, TYPE x) {
  local TYPE* totals = __weft_group_scratch();
  const TYPE running = scan_all(operation, x);
  if (__weft_lane() == lanes_in_sub_group() - 1) totals[__weft_sub_group_id()] = running;
  __weft_barrier();

  // Unless all are wanted, the last one that is lies in this sub-group, or ends the one before.
  const uint size = __weft_sub_group_size();
  const uint whole = count == items_in_group() ? (count + size - 1) / size : count / size;
  const TYPE rest = from_lane(running, count - 1);
  TYPE result = whole != 0 ? totals[0] : count != 0 ? rest : identity(operation);
  for (uint i = 1; i < whole; ++i) result = combine(operation, result, totals[i]);
  if (whole != 0 && whole * size < count) result = combine(operation, result, rest);
  __weft_barrier();
  return result;
}

/// Combines the values of the first `count` work-items: all, or up to this one, or up to the one before.
INLINE TYPE combine_first(uint count, Operation operation, TYPE x) {
  return __weft_is_gpu() ? combine_by_sub_groups(count, operation, x) : combine_in_turn(count, operation, x);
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
DEFINE_COLLECTIVES(mul, MUL)
#if !IS_FLOAT(TYPE)
DEFINE_COLLECTIVES(and, AND)
DEFINE_COLLECTIVES(or, OR)
DEFINE_COLLECTIVES(xor, XOR)
#endif
