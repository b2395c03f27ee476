// The queue in which a kernel stores the commands that it enqueues. The runtime runs them when the kernel
// ends.
#pragma once

#include "abi/common.h"

WEFT_ABI_BEGIN

WEFT_ABI_CONSTANT(child_event_count, 16384);

/// A clk_event_t is the address of a ChildEvent.
struct ChildEvent {
  uint32_t references;  ///< Zero if the event is free.
  int32_t status;
  uint64_t profile;         ///< The address that was passed to capture_event_profiling_info, or zero.
  uint64_t nanoseconds[2];  ///< From the command's start to its own end, and to its last descendant's end.
};
WEFT_ABI_SIZE(ChildEvent, 32);

/// The header of one command. After it come the wait list and the sizes of the local memory arguments, with
/// 64 bits for each entry, and then the variables that the block captured.
struct ChildCommand {
  uint32_t bytes;  ///< The size of the header and all that follows it, as a multiple of 8.
  uint32_t block;  ///< One more than an index into ProgramSignature::blocks. Zero for a marker.
  uint32_t wait_count;
  uint32_t local_count;
  uint32_t captured_bytes;
  uint32_t dimensions;
  uint64_t event;
  uint64_t offset[3];
  uint64_t global_size[3];
  uint64_t local_size[3];  ///< Zeros if the kernel gave none.
};
WEFT_ABI_SIZE(ChildCommand, 104);

/// One queue serves a launch from the host and all its descendants.
struct ChildQueue {
  uint64_t commands;  ///< The address of the commands that the running kernel has enqueued.
  uint32_t capacity;  ///< The size of the memory at `commands`, in bytes.
  uint32_t used;
  uint32_t has_default_queue;
  uint32_t max_group_size;
  uint32_t group_multiple;
  uint32_t sub_group_size;
  uint32_t local_bytes;
  uint32_t next_event;  ///< The index at which to look for a free event, modulo child_event_count.
  struct ChildEvent events[child_event_count];
};
WEFT_ABI_SIZE(ChildQueue, 40 + sizeof(struct ChildEvent) * child_event_count);

WEFT_ABI_END
