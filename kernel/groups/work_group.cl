// The work-group functions that take no gentype.
#include "group.h"

/// An asynchronous copy is made at once (async_copies.cl), so waiting for it is a barrier.
static void wait_for_copies(void) {
  __weft_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_work_group);
}

OVERLOAD void wait_group_events(int, private event_t*) { wait_for_copies(); }
OVERLOAD void wait_group_events(int, generic event_t*) { wait_for_copies(); }

OVERLOAD int work_group_all(int predicate) { return work_group_reduce_min(predicate != 0 ? 1 : 0); }
OVERLOAD int work_group_any(int predicate) { return work_group_reduce_max(predicate != 0 ? 1 : 0); }

#define DEFINE_LOGICAL_FORM(form, name)         \
  OVERLOAD int work_group_##form##_##name(int); \
  OVERLOAD int work_group_##form##_logical_##name(int x) { return work_group_##form##_##name(x != 0) != 0; }
#define DEFINE_LOGICAL(name)        \
  DEFINE_LOGICAL_FORM(reduce, name) \
  DEFINE_LOGICAL_FORM(scan_inclusive, name) DEFINE_LOGICAL_FORM(scan_exclusive, name)

DEFINE_LOGICAL(and)
DEFINE_LOGICAL(or)
DEFINE_LOGICAL(xor)
