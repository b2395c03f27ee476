// Barriers and fences.
#include "overloads.h"

OVERLOAD void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope) {
  __weft_fence(flags, order, scope);
}

// The specification gives these fences work-group scope. But programs from before OpenCL 2.0 use them to
// publish results to other work-groups, which works on GPUs, so they have device scope here.
OVERLOAD void mem_fence(cl_mem_fence_flags flags) {
  __weft_fence(flags, memory_order_acq_rel, memory_scope_device);
}
OVERLOAD void read_mem_fence(cl_mem_fence_flags flags) {
  __weft_fence(flags, memory_order_acquire, memory_scope_device);
}
OVERLOAD void write_mem_fence(cl_mem_fence_flags flags) {
  __weft_fence(flags, memory_order_release, memory_scope_device);
}

OVERLOAD void barrier(cl_mem_fence_flags flags) { __weft_barrier(flags, memory_scope_work_group); }
OVERLOAD void work_group_barrier(cl_mem_fence_flags flags) { __weft_barrier(flags, memory_scope_work_group); }

/// The barrier itself orders memory only within the work-group, so a wider scope also needs fences.
OVERLOAD void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  const cl_mem_fence_flags shared = flags & ~CLK_LOCAL_MEM_FENCE;
  const bool reaches_other_groups =
      shared != 0 && (scope == memory_scope_device || scope == memory_scope_all_svm_devices);
  if (reaches_other_groups) __weft_fence(shared, memory_order_release, scope);
  __weft_barrier(flags, scope);
  if (reaches_other_groups) __weft_fence(shared, memory_order_acquire, scope);
}
