// enqueue_kernel, under the names that Clang calls, and enqueue_marker. Every child starts after its parent
// has ended, which suits each of the flags.
#include "queue.h"

typedef const generic clk_event_t* WaitList;

OVERLOAD queue_t get_default_queue(void) {
  return __weft_recast_to_queue(child_queue()->has_default_queue ? child_queue() : NULL);
}

/// Null if the queue is full.
static global Command* take_room(ulong bytes) {
  global Queue* const queue = child_queue();
  uint used = __atomic_load_n(&queue->used, __ATOMIC_RELAXED);
  do {
    if (bytes > queue->capacity - used) return NULL;
  } while (!__atomic_compare_exchange_n(&queue->used, &used, used + bytes, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED));
  return (global Command*)(uintptr_t)(queue->commands + used);
}

/// Adds a marker, with room after its wait list. Null if it cannot.
static global Command* add_command(queue_t queue, uint wait_count, WaitList waits, generic clk_event_t* event,
                                   ulong room) {
  if (address_of(queue) == NULL || (wait_count != 0 && waits == NULL)) return NULL;
  for (uint i = 0; i < wait_count; ++i)
    if (!is_valid_event(waits[i])) return NULL;
  const clk_event_t own = event != NULL ? create_user_event() : __weft_recast_to_event(NULL);
  if (event != NULL && !is_valid_event(own)) return NULL;
  const ulong bytes = sizeof(Command) + 8UL * wait_count + (room + 7) / 8 * 8;
  global Command* const command = take_room(bytes);
  if (command == NULL) {
    release_event(own);
    return NULL;
  }

  // The command has a reference to each of its events.
  *command = (Command){.bytes = bytes, .wait_count = wait_count, .event = (uintptr_t)address_of(own)};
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
  size_t room = child_queue()->local_bytes;
  for (uint i = 0; i < local_count; ++i) {
    if (local_sizes[i] == 0 || local_sizes[i] > room) return false;
    room -= local_sizes[i];
  }
  return true;
}

/// The compiler has put the block's number for the address of its kernel.
int __enqueue_block(queue_t queue, private ndrange_t* range, uint wait_count, WaitList waits,
                    generic clk_event_t* event, generic void* number, generic void* captured,
                    uint captured_bytes, uint local_count, private size_t* local_sizes) {
  if (!can_launch(range, local_count, local_sizes)) return CLK_ENQUEUE_FAILURE;
  global Command* const command =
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

/// Clang starts what a block has captured with its size.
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
