#include "runtime/programs/nd_range.h"

#include <bit>
#include <numeric>

#include "runtime/programs/background.h"

namespace weft {
namespace {

std::string to_text(const Size3& size) { return concat(size[0], "x", size[1], "x", size[2]); }

/// Returns the number of work-items that the groups have in one dimension, with any padding.
size_t covered_size(const NDRange& range, size_t dimension) {
  return range.is_padded ? round_up(range.global[dimension], range.local[dimension])
                         : range.global[dimension];
}

size_t largest_divisor(size_t size, size_t limit) {
  size_t divisor = std::min(size, limit);
  while (size % divisor != 0) --divisor;
  return divisor;
}

/// Whether the launch may run with a Specialization::merged_size.
bool may_merge_groups(const KernelSignature& kernel, const NDRange& range, const DeviceProperties& device) {
  // With fewer groups than this, each is probably a long task, and merging them would leave cores idle.
  constexpr double least_items_per_unit = 64;
  const Size3 local = required_local_size(kernel) != Size3{} ? required_local_size(kernel) : range.local;
  // Other kernels' groups are the device's to choose anyway.
  const bool is_fixed = kernel.observes_groups || required_local_size(kernel) != Size3{};
  return (local == Size3{1, 1, 1} || is_fixed) && !kernel.cooperates &&
         item_count(range) >= least_items_per_unit * device.compute_units;
}

/// Whether the launch may run with this Specialization::lane_dimension.
bool may_exchange(const KernelSignature& kernel, const NDRange& range, unsigned dimension) {
  constexpr size_t least_lanes = 8;
  // If the device chooses a local size that the kernel can observe, it must stay the one that
  // clGetKernelSuggestedLocalWorkSize reports.
  const bool is_chosen = range.local == Size3{} && required_local_size(kernel) == Size3{};
  return range.global[dimension] >= least_lanes && !(kernel.observes_groups && is_chosen);
}

// A tile with fewer rows or columns than these gains nothing.
constexpr size_t least_tall_side = 16;
constexpr size_t least_wide_row = 256;

/// Returns a tile's local size. Its sides are powers of two, so that few variants serve all global sizes.
Size3 tile_size(Tile tile, const Size3& global, const DeviceProperties& device) {
  const bool is_tall = tile == Tile::tall;
  // A tall tile is four vectors of floats wide.
  Size3 local = is_tall ? Size3{device.vector_bytes, 256, 1} : Size3{2048, 1, 1};
  size_t groups = global[2];
  for (size_t i = 0; i < 2; ++i) {
    local[i] = std::min(local[i], std::bit_ceil(global[i]));
    groups *= round_up(global[i], local[i]) / local[i];
  }
  // Smaller tiles balance the load better. A wide one loses more by being small.
  size_t& side = local[is_tall ? 1 : 0];
  for (; groups < (is_tall ? 4 : 2) * size_t{device.compute_units} &&
         side > (is_tall ? least_tall_side : least_wide_row);
       groups *= 2)
    side /= 2;
  return local;
}

/// Each rearrangement is made at most once, and in the order of the enumeration.
Rearrangements permitted_rearrangements(const KernelSignature& kernel, Grouping grouping,
                                        const NDRange& range, const DeviceProperties& device,
                                        const Specialization& facts) {
  using enum Rearrangement;
  Rearrangements permitted;
  if (facts.tile != Tile::none || !device.takes_advice || facts.checked) return permitted;
  if (facts.lane_dimension == 0) {
    permitted.add(merge_groups, !facts.has_merged_groups() && facts.uniform_groups &&
                                    may_merge_groups(kernel, range, device));
    permitted.add(lanes_along_y, may_exchange(kernel, range, 1));
    permitted.add(lanes_along_z, may_exchange(kernel, range, 2));
  }
  const bool is_free =
      facts.has_merged_groups() || (grouping == Grouping::free && required_local_size(kernel) == Size3{});
  if (is_free && facts.small_ids) {
    Size3 global = range.global;
    std::swap(global[0], global[facts.lane_dimension]);
    permitted.add(tall_tiles, global[0] >= least_tall_side && global[1] >= least_tall_side);
    permitted.add(wide_tiles, global[0] >= least_wide_row);
  }
  return permitted;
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

NDRange arrange(const KernelSignature& kernel, Grouping grouping, const NDRange& enqueued,
                const Device& device, Specialization& facts) {
  NDRange range = enqueued;
  const bool is_required = required_local_size(kernel) != Size3{} && !facts.has_merged_groups();
  if (is_required) range.local = required_local_size(kernel);
  const bool is_free = range.local == Size3{} || grouping == Grouping::free || facts.has_merged_groups();
  for (Size3* sizes : {&range.offset, &range.global, &range.local})
    std::swap((*sizes)[0], (*sizes)[facts.lane_dimension]);
  if (facts.tile != Tile::none) {
    range.local = tile_size(facts.tile, range.global, device.properties());
    facts.padded = range.is_padded = !range.is_uniform();
  } else if (is_free && !is_required) {
    // A smaller last group would be legal since OpenCL 2.0, but kernels compute ids from get_local_size.
    range.local = device.choose_local_size(range, /*must_divide=*/grouping == Grouping::observed);
  }

  facts.uniform_groups = range.is_uniform();
  facts.zero_offset = range.offset == Size3{};
  facts.small_ids = true;
  for (size_t i = 0; i < 3; ++i) {
    facts.local_size[i] = facts.uniform_groups ? range.local[i] : 0;
    const size_t size = covered_size(range, i);
    facts.small_ids &= range.offset[i] + size < small_id_limit;
  }
  facts.permitted = permitted_rearrangements(kernel, grouping, enqueued, device.properties(), facts);
  return range;
}

bool rearrange(const NativeCode& code, Specialization& facts) {
  const std::optional<Rearrangement> advised = code.advice.first_shared_with(facts.permitted);
  if (!advised) return false;
  switch (*advised) {
    case Rearrangement::merge_groups: facts.merged_size = facts.local_size; break;
    case Rearrangement::lanes_along_y: facts.lane_dimension = 1; break;
    case Rearrangement::lanes_along_z: facts.lane_dimension = 2; break;
    case Rearrangement::tall_tiles: facts.tile = Tile::tall; break;
    case Rearrangement::wide_tiles: facts.tile = Tile::wide; break;
  }
  return true;
}

LaunchRecord record_for_box(const NDRange& range, unsigned box) {
  LaunchRecord record{.work_dim = range.dimensions};
  for (unsigned i = 0; i < 3; ++i) {
    const size_t covered = covered_size(range, i);
    const size_t whole = covered / range.local[i];
    const size_t rest = covered % range.local[i];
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

FusionOffer offer_fusion(const Launch& launch, const Specialization& facts, const Device& device) {
  const uint64_t resident_items = device.properties().resident_items;
  constexpr size_t most_groups = 4;
  constexpr size_t most_local_bytes_per_item = 48;  // More would keep fewer threads resident.
  // Tests set WEFT_HOT_MS to zero, to reach with small launches what large ones get.
  const bool is_eager = waits_for_every_variant();
  const NDRange& range = launch.range;
  if (resident_items == 0 || !facts.small_ids ||
      (!is_eager && item_count(range) < static_cast<double>(2 * most_groups * resident_items)))
    return {};
  FusionOffer offer{.local_bytes = static_cast<uint32_t>(round_up(launch.local_bytes, memory_alignment))};
  size_t longest = 0;
  for (size_t i = 0; i < 3; ++i) {
    const size_t groups = range.global[i] / range.local[i];
    offer.dimensions[i] = groups >= (is_eager ? 2 : 4 * most_groups);
    longest = std::max(longest, groups);
  }
  const size_t room =
      std::min<uint64_t>(most_local_bytes_per_item * product(range.local), device.limits().local_bytes) /
      std::max(offer.local_bytes, 1U);
  offer.most = std::bit_floor(std::min({most_groups, longest, room}));
  return offer.most > 1 ? offer : FusionOffer{};
}

}  // namespace weft
