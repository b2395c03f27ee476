#include "runtime/nd_range.h"

#include <bit>
#include <numeric>

namespace weft {
namespace {

std::string to_text(const Size3& size) { return concat(size[0], "x", size[1], "x", size[2]); }

size_t largest_divisor(size_t size, size_t limit) {
  size_t divisor = std::min(size, limit);
  while (size % divisor != 0) --divisor;
  return divisor;
}

}  // namespace

Size3 required_local_size(const KernelSignature& kernel) {
  const auto [x, y, z] = kernel.required_local_size;
  return {x, y, z};
}

void check_local_size(const KernelSignature& kernel, const NDRange& range, const DeviceProperties& device) {
  const Size3 required = required_local_size(kernel);
  NDRange sized = range;
  if (range.local == Size3{}) sized.local = required;
  if (sized.local == Size3{}) return;

  const Size3& local = sized.local;
  if (required != Size3{} && local != required)
    fail(CL_INVALID_WORK_GROUP_SIZE, "the kernel requires a local size of ", to_text(required));
  for (size_t i = 0; i < 3; ++i) {
    require(local[i] <= device.work_item_sizes[i], CL_INVALID_WORK_ITEM_SIZE, "the local size of dimension ",
            i, " is over ", device.work_item_sizes[i]);
  }
  require(uint64_t{local[0]} * local[1] * local[2] <= device.work_group_size, CL_INVALID_WORK_GROUP_SIZE,
          "a work-group has at most ", device.work_group_size, " work-items");
  if (kernel.needs_uniform_groups && !sized.is_uniform()) {
    fail(CL_INVALID_WORK_GROUP_SIZE, "the global size, ", to_text(range.global),
         ", is not a multiple of the local size, ", to_text(local));
  }
}

size_t choose_side(size_t size, size_t limit, size_t least, bool must_divide) {
  const size_t power = std::gcd(size, std::bit_floor(limit));
  if (power >= std::min(least, limit) || power == size) return power;
  return must_divide ? largest_divisor(size, limit) : std::min(size, std::bit_floor(limit));
}

Size3 local_size_for(const KernelSignature& kernel, const NDRange& range, const Device& device) {
  if (item_count(range) == 0) return {1, 1, 1};
  if (required_local_size(kernel) != Size3{}) return required_local_size(kernel);
  if (range.local != Size3{} && kernel.observes_groups) return range.local;
  return device.choose_local_size(kernel, range);
}

LaunchRecord record_for_box(const NDRange& range, unsigned box) {
  LaunchRecord record{.work_dim = range.dimensions};
  for (unsigned i = 0; i < 3; ++i) {
    const size_t whole = range.global[i] / range.local[i];
    const size_t rest = range.global[i] % range.local[i];
    const size_t short_groups = rest != 0 ? 1 : 0;
    const bool is_short = (box >> i & 1) != 0;
    record.global_offset[i] = range.offset[i];
    record.global_size[i] = range.global[i];
    record.group_count[i] = whole + short_groups;
    record.enqueued_local_size[i] = range.local[i];
    record.local_size[i] = is_short ? rest : range.local[i];
    record.first_group[i] = is_short ? whole : 0;
    record.box_groups[i] = is_short ? short_groups : whole;
  }
  return record;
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
