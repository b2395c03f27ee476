#include "runtime/nd_range.h"

#include "runtime/limits.h"

namespace weft {
namespace {

constexpr size_t small_id_limit = size_t{1} << 30;

std::string to_text(const Size3& size) { return concat(size[0], "x", size[1], "x", size[2]); }

}  // namespace

Size3 required_local_size(const KernelSignature& kernel) {
  const auto [x, y, z] = kernel.required_local_size;
  return {x, y, z};
}

void check_local_size(const KernelSignature& kernel, const NDRange& range) {
  const Size3 required = required_local_size(kernel);
  NDRange sized = range;
  if (range.local == Size3{}) sized.local = required;
  if (sized.local == Size3{}) return;

  const Size3& local = sized.local;
  if (required != Size3{} && local != required)
    fail(CL_INVALID_WORK_GROUP_SIZE, "the kernel requires a local size of ", to_text(required));
  for (const size_t size : local) {
    require(size <= limits::work_group_size, CL_INVALID_WORK_ITEM_SIZE, "a local size is over ",
            limits::work_group_size);
  }
  require(uint64_t{local[0]} * local[1] * local[2] <= limits::work_group_size, CL_INVALID_WORK_GROUP_SIZE,
          "a work-group has at most ", limits::work_group_size, " work-items");
  if (kernel.needs_uniform_groups && !sized.is_uniform()) {
    fail(CL_INVALID_WORK_GROUP_SIZE, "the global size, ", to_text(range.global),
         ", is not a multiple of the local size, ", to_text(local));
  }
}

Size3 local_size_for(const KernelSignature& kernel, const NDRange& range, const Device& device) {
  if (item_count(range) == 0) return {1, 1, 1};
  if (required_local_size(kernel) != Size3{}) return required_local_size(kernel);
  if (range.local != Size3{} && kernel.observes_groups) return range.local;
  return device.choose_local_size(kernel, range);
}

Specialization facts_of(const NDRange& range) {
  Specialization facts{
      .uniform_groups = range.is_uniform(), .zero_offset = range.offset == Size3{}, .small_ids = true};
  for (size_t i = 0; i < 3; ++i) {
    if (facts.uniform_groups) facts.local_size[i] = range.local[i];
    facts.small_ids &= range.offset[i] + range.global[i] < small_id_limit;
  }
  return facts;
}

}  // namespace weft
