// Where a kernel leaves the commands that it enqueues. kernel/enqueue/queue.h declares the same layout.
#pragma once

#include <cstdint>

namespace weft {

inline constexpr uint32_t child_event_count = 16384;

/// A clk_event_t is the address of one.
struct ChildEvent {
  uint32_t references;  ///< Zero if it is free.
  int32_t status;
  uint64_t profile;         ///< Where capture_event_profiling_info wants the times, if anywhere.
  uint64_t nanoseconds[2];  ///< From its command's start to its end, and to that of its last descendant.
};

/// It is followed by its wait list and its sizes of local memory, as 64 bits each, and then by what its block
/// has captured.
struct ChildCommand {
  uint32_t bytes;  ///< With all that, and a multiple of 8.
  uint32_t block;  ///< Counted from 1. Zero for a marker.
  uint32_t wait_count;
  uint32_t local_count;
  uint32_t captured_bytes;
  uint32_t dimensions;
  uint64_t event;
  uint64_t offset[3];
  uint64_t global[3];
  uint64_t local[3];  ///< Zeros if none was given.
};

/// One serves a launch from the host, and all its descendants.
struct ChildQueue {
  uint64_t commands;  ///< The address of those that the running kernel has enqueued.
  uint32_t capacity;  ///< In bytes.
  uint32_t used;
  uint32_t has_default_queue;
  uint32_t max_group_size;
  uint32_t group_multiple;
  uint32_t sub_group_size;
  uint32_t local_bytes;
  uint32_t next_event;  ///< Where to look for a free one, modulo their count.
  ChildEvent events[child_event_count];
};

}  // namespace weft
