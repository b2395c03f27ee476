// Barriers and fences.
#include "overloads.h"

// On a CPU a work-group runs on one thread, so only a scope beyond it needs the processor's fence. A GPU
// takes a signal fence for one within the group.
static bool reaches_other_threads(cl_mem_fence_flags flags, memory_scope scope) {
  return (flags & ~CLK_LOCAL_MEM_FENCE) != 0 &&
         (scope == memory_scope_device || scope == memory_scope_all_svm_devices);
}

OVERLOAD void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope) {
  if (reaches_other_threads(flags, scope))
    __atomic_thread_fence(order);
  else
    __atomic_signal_fence(order);
}

// The specification gives these work-group scope, but programs older than scopes use them to publish
// results to other groups, as they can on GPUs.
OVERLOAD void mem_fence(cl_mem_fence_flags flags) {
  atomic_work_item_fence(flags, memory_order_acq_rel, memory_scope_device);
}
OVERLOAD void read_mem_fence(cl_mem_fence_flags flags) {
  atomic_work_item_fence(flags, memory_order_acquire, memory_scope_device);
}
OVERLOAD void write_mem_fence(cl_mem_fence_flags flags) {
  atomic_work_item_fence(flags, memory_order_release, memory_scope_device);
}

OVERLOAD void barrier(cl_mem_fence_flags) { __weft_barrier(); }
OVERLOAD void work_group_barrier(cl_mem_fence_flags) { __weft_barrier(); }

OVERLOAD void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  if (reaches_other_threads(flags, scope)) __atomic_thread_fence(memory_order_release);
  __weft_barrier();
  if (reaches_other_threads(flags, scope)) __atomic_thread_fence(memory_order_acquire);
}
