// What the built-ins for device-side enqueue share. The runtime runs the commands when the kernel ends.
#pragma once

#include "abi/child_queue.h"
#include "overloads.h"

typedef struct ChildEvent ChildEvent;
typedef struct ChildCommand ChildCommand;
typedef struct ChildQueue ChildQueue;

static inline global ChildQueue* child_queue(void) { return __weft_child_queue(); }

DECLARE_ADDRESS_OF(clk_event_t, event)
DECLARE_ADDRESS_OF(queue_t, queue)
PURE clk_event_t __weft_recast_to_event(global void*);
PURE queue_t __weft_recast_to_queue(global void*);

/// Returns the number of work-items in a work-group, or zero if the range has no local size.
static inline ulong items_per_group(const private ndrange_t* range) {
  ulong items = 1;
  for (uint i = 0; i < range->workDimension; ++i) items *= min(range->localWorkSize[i], (size_t)1 << 20);
  return items;
}
