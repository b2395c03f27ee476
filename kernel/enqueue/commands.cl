// enqueue_marker, and the functions that Clang calls for enqueue_kernel. A child always starts after its
// parent has ended, which satisfies every kernel_enqueue_flags_t.
#include "queue.h"

typedef const generic clk_event_t* WaitList;

OVERLOAD queue_t get_default_queue(void) {
  return __weft_recast_to_queue(child_queue()->has_default_queue ? child_queue() : NULL);
}

/// Reserves space for a command in the queue. Returns null if the queue is full.
static global ChildCommand* reserve_bytes(ulong bytes) {
  global ChildQueue* const queue = child_queue();
  uint used = __atomic_load_n(&queue->used, __ATOMIC_RELAXED);
  do {
    if (bytes > queue->capacity - used) return NULL;
  } while (!__atomic_compare_exchange_n(&queue->used, &used, used + bytes, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED));
  return (global ChildCommand*)(uintptr_t)(queue->commands + used);
}

/// Appends a marker command with `extra_bytes` after its wait list. Returns null if an argument is invalid,
/// or if there is no free event or no space.
static global ChildCommand* add_command(queue_t queue, uint wait_count, WaitList waits,
                                        generic clk_event_t* event, ulong extra_bytes) {
  if (address_of(queue) == NULL || (wait_count != 0 && waits == NULL)) return NULL;
  for (uint i = 0; i < wait_count; ++i)
    if (!is_valid_event(waits[i])) return NULL;
  const clk_event_t own = event != NULL ? create_user_event() : __weft_recast_to_event(NULL);
  if (event != NULL && !is_valid_event(own)) return NULL;
  const ulong bytes = sizeof(ChildCommand) + 8UL * wait_count + (extra_bytes + 7) / 8 * 8;
  global ChildCommand* const command = reserve_bytes(bytes);
  if (command == NULL) {
    release_event(own);
    return NULL;
  }

  // The command holds a reference to its own event and to each event in its wait list.
  *command = (ChildCommand){.bytes = bytes, .wait_count = wait_count, .event = (uintptr_t)address_of(own)};
  retain_event(own);
  for (uint i = 0; i < wait_count; ++i) {
    retain_event(waits[i]);
    ((global ulong*)(command + 1))[i] = (uintptr_t)address_of(waits[i]);
  }
  if (event != NULL) *event = own;
  return command;
}

OVERLOAD int enqueue_marker(queue_t queue, uint wait_count, WaitList waits, generic clk_event_t* event) {
  return wait_count != 0 && add_command(queue, wait_count, waits, event, 0) != NULL ? CLK_SUCCESS
                                                                                    : CLK_ENQUEUE_FAILURE;
}

static bool can_launch(const private ndrange_t* range, uint local_count, const private size_t* local_sizes) {
  if (range->workDimension - 1 >= 3 || items_per_group(range) > child_queue()->max_group_size) return false;
  size_t available = child_queue()->local_bytes;
  for (uint i = 0; i < local_count; ++i) {
    if (local_sizes[i] == 0 || local_sizes[i] > available) return false;
    available -= local_sizes[i];
  }
  return true;
}

/// `number` is not a real address: the compiler has replaced the address of the block's kernel with the
/// block's number.
int __enqueue_block(queue_t queue, private ndrange_t* range, uint wait_count, WaitList waits,
                    generic clk_event_t* event, generic void* number, generic void* captured,
                    uint captured_bytes, uint local_count, private size_t* local_sizes) {
  if (!can_launch(range, local_count, local_sizes)) return CLK_ENQUEUE_FAILURE;
  global ChildCommand* const command =
      add_command(queue, wait_count, waits, event, 8UL * local_count + captured_bytes);
  if (command == NULL) return CLK_ENQUEUE_FAILURE;
  command->block = (uintptr_t)number;
  command->local_count = local_count;
  command->captured_bytes = captured_bytes;
  command->dimensions = range->workDimension;
  for (uint i = 0; i < range->workDimension; ++i) {
    command->offset[i] = range->globalWorkOffset[i];
    command->global_size[i] = range->globalWorkSize[i];
    command->local_size[i] = range->localWorkSize[i];
  }
  global ulong* const sizes = (global ulong*)(command + 1) + wait_count;
  for (uint i = 0; i < local_count; ++i) sizes[i] = local_sizes[i];
  __builtin_memcpy(sizes + local_count, captured, captured_bytes);
  return CLK_SUCCESS;
}

/// Clang's block literal, at `captured`, starts with its own size.
int __enqueue_kernel_events_varargs(queue_t queue, int, private ndrange_t* range, uint wait_count,
                                    WaitList waits, generic clk_event_t* event, generic void* number,
                                    generic uint* captured, uint local_count, private size_t* local_sizes) {
  return __enqueue_block(queue, range, wait_count, waits, event, number, captured, *captured, local_count,
                         local_sizes);
}

int __enqueue_kernel_varargs(queue_t queue, int, private ndrange_t* range, generic void* number,
                             generic uint* captured, uint local_count, private size_t* local_sizes) {
  return __enqueue_block(queue, range, 0, NULL, NULL, number, captured, *captured, local_count, local_sizes);
}

int __enqueue_kernel_basic_events(queue_t queue, int, private ndrange_t* range, uint wait_count,
                                  WaitList waits, generic clk_event_t* event, generic void* number,
                                  generic uint* captured) {
  return __enqueue_block(queue, range, wait_count, waits, event, number, captured, *captured, 0, NULL);
}

int __enqueue_kernel_basic(queue_t queue, int, private ndrange_t* range, generic void* number,
                           generic uint* captured) {
  return __enqueue_block(queue, range, 0, NULL, NULL, number, captured, *captured, 0, NULL);
}
