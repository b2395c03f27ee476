#include "queue.h"

static global ChildEvent* event_at(clk_event_t event) { return address_of(event); }

OVERLOAD bool is_valid_event(clk_event_t event) { return event_at(event) != NULL; }

OVERLOAD clk_event_t create_user_event(void) {
  for (uint tries = 0; tries < child_event_count; ++tries) {
    global ChildEvent* const event =
        &child_queue()->events[atomic_inc(&child_queue()->next_event) % child_event_count];
    if (atomic_cmpxchg(&event->references, 0, 1) != 0) continue;
    event->status = CL_SUBMITTED;
    event->profile = 0;
    return __weft_recast_to_event(event);
  }
  return __weft_recast_to_event(NULL);
}

OVERLOAD void retain_event(clk_event_t event) {
  if (is_valid_event(event)) atomic_inc(&event_at(event)->references);
}

OVERLOAD void release_event(clk_event_t event) {
  if (is_valid_event(event)) __atomic_fetch_sub(&event_at(event)->references, 1, __ATOMIC_RELEASE);
}

OVERLOAD void set_user_event_status(clk_event_t event, int status) {
  if (is_valid_event(event)) event_at(event)->status = status;
}

OVERLOAD void capture_event_profiling_info(clk_event_t event, clk_profiling_info, global void* times) {
  if (!is_valid_event(event)) return;
  if (event_at(event)->status == CL_COMPLETE)
    vstore2(vload2(0, event_at(event)->nanoseconds), 0, (global ulong*)times);
  else
    event_at(event)->profile = (uintptr_t)times;
}
