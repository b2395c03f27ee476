#include "offload/local_size.h"

#include <algorithm>
#include <bit>

#include "runtime/programs/nd_range.h"

namespace weft {
namespace {

constexpr size_t best_group = 256;
/// Each work-group takes time to start, so even a tiny launch is faster in groups of this size than in
/// smaller ones.
constexpr size_t least_group = 128;
/// Enough to spread the work evenly.
constexpr size_t groups_per_compute_unit = 2;

}  // namespace

Size3 choose_simt_local_size(const NDRange& range, bool must_divide, const Device& device) {
  const size_t lanes = device.capabilities().sub_groups.usual;
  if (product(range.local) >= lanes) return range.local;

  const Limits& limits = device.limits();
  const double share =
      item_count(range) / static_cast<double>(device.properties().compute_units * groups_per_compute_unit);
  const size_t items = std::bit_floor(std::min(
      static_cast<size_t>(std::clamp<double>(share, least_group, best_group)), limits.work_group_size));
  // A group of several rows is preferred to one long row, since its rows share loaded data through the cache.
  const size_t row = std::max(lanes, items / std::min(range.global[1] * range.global[2], items));
  Size3 local{};
  local[0] = choose_side(range.global[0], std::min(row, limits.work_item_sizes[0]), lanes, must_divide);
  local[1] =
      choose_side(range.global[1], std::min(items / local[0], limits.work_item_sizes[1]), 1, must_divide);
  local[2] = choose_side(range.global[2], std::min(items / (local[0] * local[1]), limits.work_item_sizes[2]),
                         1, must_divide);
  return local;
}

}  // namespace weft
