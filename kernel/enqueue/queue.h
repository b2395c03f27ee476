// As in lib/abi/child_queue.h. The host runs the commands when the kernel has ended.
#pragma once

#include "overloads.h"

#define EVENT_COUNT 16384

typedef struct {
  uint references;
  int status;
  ulong profile;
  ulong nanoseconds[2];
} Event;

typedef struct {
  uint bytes;
  uint block;
  uint wait_count;
  uint local_count;
  uint captured_bytes;
  uint dimensions;
  ulong event;
  ulong offset[3];
  ulong global_size[3];
  ulong local_size[3];
} Command;

typedef struct {
  ulong commands;
  uint capacity;
  uint used;
  uint has_default_queue;
  uint max_group_size;
  uint group_multiple;
  uint sub_group_size;
  uint local_bytes;
  uint next_event;
  Event events[EVENT_COUNT];
} Queue;

static inline global Queue* child_queue(void) { return __weft_child_queue(); }

DECLARE_ADDRESS_OF(clk_event_t, event)
DECLARE_ADDRESS_OF(queue_t, queue)
PURE clk_event_t __weft_recast_to_event(global void*);
PURE queue_t __weft_recast_to_queue(global void*);

/// The work-items of a group, or zero if the range leaves that to the device.
static inline ulong items_per_group(const private ndrange_t* range) {
  ulong items = 1;
  for (uint i = 0; i < range->workDimension; ++i) items *= min(range->localWorkSize[i], (size_t)1 << 20);
  return items;
}
