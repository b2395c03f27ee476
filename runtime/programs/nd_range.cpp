#include "runtime/programs/nd_range.h"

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

/// Whether the launch may run with Specialization::merged_groups.
bool may_merge_groups(const KernelSignature& kernel, const NDRange& range, const DeviceProperties& device) {
  // With fewer groups than this, each is probably a long task, and merging them would leave cores idle.
  constexpr double least_items_per_unit = 64;
  const Size3 local = required_local_size(kernel) != Size3{} ? required_local_size(kernel) : range.local;
  return local == Size3{1, 1, 1} && !kernel.cooperates &&
         item_count(range) >= least_items_per_unit * device.compute_units;
}

/// Whether the launch may run with this Specialization::lane_dimension.
bool may_exchange(const KernelSignature& kernel, const NDRange& range, unsigned dimension) {
  constexpr size_t least_lanes = 8;
  // If the device chooses a local size that the kernel can observe, it must stay the one that
  // clGetKernelSuggestedLocalWorkSize reports.
  const bool is_chosen = range.local == Size3{} && required_local_size(kernel) == Size3{};
  return dimension != 0 && range.global[dimension] >= least_lanes && !(kernel.observes_groups && is_chosen);
}

}  // namespace

Size3 required_local_size(const KernelSignature& kernel) {
  const auto [x, y, z] = kernel.required_local_size;
  return {x, y, z};
}

void check_local_size(const KernelSignature& kernel, const NDRange& range, const Limits& device) {
  const Size3 required = required_local_size(kernel);
  NDRange sized = range;
  if (range.local == Size3{}) sized.local = required;
  if (sized.local == Size3{}) return;

  const Size3& local = sized.local;
  if (required != Size3{} && local != required)
    fail(CL_INVALID_WORK_GROUP_SIZE, "the kernel requires a local size of ", to_text(required));
  for (size_t i = 0; i < 3; ++i) {
    require(local[i] <= device.work_item_sizes[i], CL_INVALID_WORK_ITEM_SIZE, "the local size of dimension ",
            i, " is over the device's limit of ", device.work_item_sizes[i]);
  }
  require(uint64_t{local[0]} * local[1] * local[2] <= device.work_group_size, CL_INVALID_WORK_GROUP_SIZE,
          "the local size ", to_text(local), " is over the device's limit of ", device.work_group_size,
          " work-items in a group");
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

NDRange arrange(const KernelSignature& kernel, Grouping grouping, NDRange range, const Device& device,
                Specialization& facts) {
  const bool is_required = required_local_size(kernel) != Size3{} && !facts.merged_groups;
  if (is_required) range.local = required_local_size(kernel);
  const bool is_free = range.local == Size3{} || grouping == Grouping::free || facts.merged_groups;
  for (Size3* sizes : {&range.offset, &range.global, &range.local})
    std::swap((*sizes)[0], (*sizes)[facts.lane_dimension]);
  if (is_free && !is_required)
    range.local =
        device.choose_local_size(range, kernel.needs_uniform_groups && grouping == Grouping::observed);

  facts.uniform_groups = range.is_uniform();
  facts.zero_offset = range.offset == Size3{};
  facts.small_ids = true;
  for (size_t i = 0; i < 3; ++i) {
    facts.local_size[i] = facts.uniform_groups ? range.local[i] : 0;
    facts.small_ids &= range.offset[i] + range.global[i] < small_id_limit;
  }
  return range;
}

bool rearrange(const KernelSignature& kernel, const NDRange& range, const Device& device,
               const NativeCode& code, Specialization& facts) {
  if (facts.lane_dimension != 0) return false;
  if (!facts.merged_groups && code.wants_larger_groups &&
      may_merge_groups(kernel, range, device.properties())) {
    facts.merged_groups = true;
    return true;
  }
  if (!may_exchange(kernel, range, code.better_lane_dimension)) return false;
  facts.lane_dimension = code.better_lane_dimension;
  return true;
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

}  // namespace weft
