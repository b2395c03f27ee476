// The work-group functions that take no gentype.
#include "group.h"

OVERLOAD void wait_group_events(int, private event_t*) { __weft_barrier(); }
OVERLOAD void wait_group_events(int, generic event_t*) { __weft_barrier(); }

OVERLOAD int work_group_all(int predicate) { return work_group_reduce_min(predicate != 0 ? 1 : 0); }
OVERLOAD int work_group_any(int predicate) { return work_group_reduce_max(predicate != 0 ? 1 : 0); }
