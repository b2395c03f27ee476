// Asynchronous copies between global and local memory. The work-items of the group share each copy and make
// it immediately, so waiting for it is just a barrier.
//
// For each TYPE in: char uchar short ushort int uint long ulong half float double
#include "group.h"

/// `moved` is the type that is actually copied: a vector of three elements is copied as one of four.
#define DEFINE_COPIES(type, moved, to_space, from_space, to_step, from_step)                              \
  OVERLOAD event_t async_work_group_strided_copy(to_space type* to, const from_space type* from,          \
                                                 size_t count, size_t stride, event_t event) {            \
    for (size_t first = 0; first < count; first += items_in_group()) {                                    \
      const size_t i = first + own_linear_id();                                                           \
      if (i < count) ((to_space moved*)to)[i * to_step] = ((const from_space moved*)from)[i * from_step]; \
    }                                                                                                     \
    return event;                                                                                         \
  }                                                                                                       \
  OVERLOAD event_t async_work_group_copy(to_space type* to, const from_space type* from, size_t count,    \
                                         event_t event) {                                                 \
    return async_work_group_strided_copy(to, from, count, 1, event);                                      \
  }

#define DEFINE_FOR(type, moved)                        \
  DEFINE_COPIES(type, moved, local, global, 1, stride) \
  DEFINE_COPIES(type, moved, global, local, stride, 1) \
  OVERLOAD void prefetch(const global type*, size_t) {}

DEFINE_FOR(TYPE, TYPE)
DEFINE_FOR(PASTE(TYPE, 2), PASTE(TYPE, 2))
DEFINE_FOR(PASTE(TYPE, 3), PASTE(TYPE, 4))
DEFINE_FOR(PASTE(TYPE, 4), PASTE(TYPE, 4))
DEFINE_FOR(PASTE(TYPE, 8), PASTE(TYPE, 8))
DEFINE_FOR(PASTE(TYPE, 16), PASTE(TYPE, 16))
