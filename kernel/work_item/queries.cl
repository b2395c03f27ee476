// The work-item functions.
#include "overloads.h"

// With a constant dimension only one primitive remains, since the others are pure and unused.
#define DEFINE_QUERY(name, primitive, beyond_last_dimension) \
  OVERLOAD size_t name(uint dimension) {                     \
    return dimension == 0   ? __weft_##primitive##_0()       \
           : dimension == 1 ? __weft_##primitive##_1()       \
           : dimension == 2 ? __weft_##primitive##_2()       \
                            : beyond_last_dimension;         \
  }

DEFINE_QUERY(get_global_id, global_id, 0)
DEFINE_QUERY(get_local_id, local_id, 0)
DEFINE_QUERY(get_group_id, group_id, 0)
DEFINE_QUERY(get_global_offset, global_offset, 0)
DEFINE_QUERY(get_global_size, global_size, 1)
DEFINE_QUERY(get_local_size, local_size, 1)
DEFINE_QUERY(get_enqueued_local_size, enqueued_local_size, 1)
DEFINE_QUERY(get_num_groups, group_count, 1)

OVERLOAD uint get_work_dim(void) { return __weft_work_dim(); }

OVERLOAD size_t get_global_linear_id(void) {
  const size_t x = get_global_id(0) - get_global_offset(0);
  const size_t y = get_global_id(1) - get_global_offset(1);
  const size_t z = get_global_id(2) - get_global_offset(2);
  return (z * get_global_size(1) + y) * get_global_size(0) + x;
}

OVERLOAD size_t get_local_linear_id(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}
