// Broadcasts, reductions and scans over a work-group. Each ends with a barrier, so that the next can reuse
// the scratch memory.
//
// For each TYPE in: int uint long ulong half float double
#include "scan.h"

static void local_barrier(void) { __weft_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group); }

static TYPE broadcast(TYPE x, uint source) {
  local TYPE* slot = __weft_group_scratch();
  if (own_linear_id() == source) *slot = x;
  local_barrier();
  const TYPE result = *slot;
  local_barrier();
  return result;
}

OVERLOAD TYPE work_group_broadcast(TYPE value, size_t x) { return broadcast(value, x); }
OVERLOAD TYPE work_group_broadcast(TYPE value, size_t x, size_t y) {
  return broadcast(value, linear_id_of(x, y, 0));
}
OVERLOAD TYPE work_group_broadcast(TYPE value, size_t x, size_t y, size_t z) {
  return broadcast(value, linear_id_of(x, y, z));
}

/// For CPUs: the first work-item computes every prefix. A work-group runs on one thread, so a parallel scan
/// would only add barriers.
INLINE TYPE combine_in_turn(uint count, Operation operation, TYPE x) {
  local TYPE* totals = __weft_group_scratch();
  totals[own_linear_id() + 1] = x;
  local_barrier();
  if (own_linear_id() == 0) {
    totals[0] = identity(operation);
    TYPE total = totals[1];
#pragma nounroll
    for (uint i = 2; i <= items_in_group(); ++i) totals[i] = total = combine(operation, total, totals[i]);
  }
  local_barrier();
  const TYPE result = totals[count];
  local_barrier();
  return result;
}

/// For GPUs: each sub-group scans its own values, and stores its total for the other sub-groups.
INLINE TYPE combine_by_sub_groups(uint count, Operation operation, TYPE x) {
  local TYPE* totals = __weft_group_scratch();
  const TYPE running = scan_all(operation, x);
  if (__weft_lane() == lanes_in_sub_group() - 1) totals[__weft_sub_group_id()] = running;
  local_barrier();

  // Except in a reduction, the last value to include is in this sub-group, or is the last of the previous
  // one.
  const uint size = __weft_sub_group_size();
  const uint whole = count == items_in_group() ? (count + size - 1) / size : count / size;
  const TYPE rest = from_lane(running, count - 1);
  TYPE result = whole != 0 ? totals[0] : count != 0 ? rest : identity(operation);
  for (uint i = 1; i < whole; ++i) result = combine(operation, result, totals[i]);
  if (whole != 0 && whole * size < count) result = combine(operation, result, rest);
  local_barrier();
  return result;
}

/// Combines the values of the first `count` work-items. `count` must be the work-group's size, this
/// work-item's linear id, or that id plus one.
INLINE TYPE combine_first(uint count, Operation operation, TYPE x) {
  return __weft_scans_by_sub_groups() ? combine_by_sub_groups(count, operation, x)
                                      : combine_in_turn(count, operation, x);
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
