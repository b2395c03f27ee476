// The constructors of ndrange_t, and the functions that Clang calls for the queries about blocks. Every block
// gets the same answers.
#include "queue.h"

#define DEFINE_RANGES(dimensions, Sizes, SIZE)                                                    \
  OVERLOAD ndrange_t ndrange_##dimensions##D(Sizes offset, Sizes global_size, Sizes local_size) { \
    ndrange_t range = {dimensions, {0}, {0}, {0}};                                                \
    _Pragma("unroll") for (int i = 0; i < dimensions; ++i) {                                      \
      range.globalWorkOffset[i] = SIZE(offset);                                                   \
      range.globalWorkSize[i] = SIZE(global_size);                                                \
      range.localWorkSize[i] = SIZE(local_size);                                                  \
    }                                                                                             \
    return range;                                                                                 \
  }                                                                                               \
  OVERLOAD ndrange_t ndrange_##dimensions##D(Sizes global_size, Sizes local_size) {               \
    return ndrange_##dimensions##D((Sizes)0, global_size, local_size);                            \
  }                                                                                               \
  OVERLOAD ndrange_t ndrange_##dimensions##D(Sizes global_size) {                                 \
    return ndrange_##dimensions##D((Sizes)0, global_size, (Sizes)0);                              \
  }

#define ONLY(size) size
#define ELEMENT(sizes) (sizes != NULL ? sizes[i] : 0)

DEFINE_RANGES(1, size_t, ONLY)
DEFINE_RANGES(2, const private size_t*, ELEMENT)
DEFINE_RANGES(3, const private size_t*, ELEMENT)

uint __get_kernel_work_group_size_impl(generic void*, generic void*) { return child_queue()->max_group_size; }

uint __get_kernel_preferred_work_group_size_multiple_impl(generic void*, generic void*) {
  return child_queue()->group_multiple;
}

uint __get_kernel_max_sub_group_size_for_ndrange_impl(private ndrange_t*, generic void*, generic void*) {
  return child_queue()->sub_group_size;
}

uint __get_kernel_sub_group_count_for_ndrange_impl(private ndrange_t* range, generic void*, generic void*) {
  return (items_per_group(range) + child_queue()->sub_group_size - 1) / child_queue()->sub_group_size;
}

// Only SPIR-V has instructions for these two queries.
uint __get_kernel_max_sub_groups(void) {
  return child_queue()->max_group_size / child_queue()->sub_group_size;
}

uint __get_kernel_size_for_sub_groups(uint count) {
  return count <= __get_kernel_max_sub_groups() ? count * child_queue()->sub_group_size : 0;
}
