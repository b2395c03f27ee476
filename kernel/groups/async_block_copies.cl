// cl_khr_extended_async_copies and cl_khr_async_work_group_copy_fence. As in async_copies.cl, the work-items
// of the group share each copy and make it immediately.
#include "group.h"

/// One side of each copy is in local memory, so its number of units fits 32 bits.
#define COPY_IN_UNITS(unit, to_space, from_space)                                                   \
  {                                                                                                 \
    const uint width = line_bytes / sizeof(unit), count = width * lines * planes;                   \
    for (uint first = 0; first < count; first += items_in_group()) {                                \
      const uint i = first + own_linear_id();                                                       \
      if (i >= count) continue;                                                                     \
      const size_t x = i % width, y = i / width % (uint)lines, z = i / width / (uint)lines;         \
      ((to_space unit*)(target + (y * to_line + z * to_plane) * element_bytes))[x] =                \
          ((const from_space unit*)(source + (y * from_line + z * from_plane) * element_bytes))[x]; \
    }                                                                                               \
  }

#define DEFINE_COPIES(to_space, from_space)                                                                \
  OVERLOAD event_t async_work_group_copy_3D3D(                                                             \
      to_space void* to, size_t to_offset, const from_space void* from, size_t from_offset,                \
      size_t element_bytes, size_t elements, size_t lines, size_t planes, size_t from_line,                \
      size_t from_plane, size_t to_line, size_t to_plane, event_t event) {                                 \
    to_space char* target = (to_space char*)to + to_offset * element_bytes;                                \
    const from_space char* source = (const from_space char*)from + from_offset * element_bytes;            \
    const size_t line_bytes = elements * element_bytes;                                                    \
    if (((size_t)to | (size_t)from | element_bytes) % sizeof(uint) == 0)                                   \
      COPY_IN_UNITS(uint, to_space, from_space)                                                            \
    else                                                                                                   \
      COPY_IN_UNITS(char, to_space, from_space)                                                            \
    return event;                                                                                          \
  }                                                                                                        \
  OVERLOAD event_t async_work_group_copy_2D2D(to_space void* to, size_t to_offset,                         \
                                              const from_space void* from, size_t from_offset,             \
                                              size_t element_bytes, size_t elements, size_t lines,         \
                                              size_t from_line, size_t to_line, event_t event) {           \
    return async_work_group_copy_3D3D(to, to_offset, from, from_offset, element_bytes, elements, lines, 1, \
                                      from_line, 0, to_line, 0, event);                                    \
  }

DEFINE_COPIES(local, global)
DEFINE_COPIES(global, local)

OVERLOAD void async_work_group_copy_fence(cl_mem_fence_flags flags) {
  __weft_barrier(flags, memory_scope_work_group);
}
