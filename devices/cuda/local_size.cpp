#include "cuda/local_size.h"

#include <algorithm>
#include <bit>

#include "runtime/programs/nd_range.h"
#include "target/nvptx.h"

namespace weft {
namespace {

constexpr size_t warp = nvptx::warp_size;
constexpr size_t best_group = 256;
/// Each group takes time to start, so a tiny launch is quicker in a few of these than in many warps.
constexpr size_t least_group = 128;
/// Enough to spread the work evenly.
constexpr size_t groups_per_multiprocessor = 2;

}  // namespace

Size3 choose_gpu_local_size(const KernelSignature& kernel, const NDRange& range, const Device& gpu) {
  if (product(range.local) >= warp) return range.local;

  const double share =
      item_count(range) / static_cast<double>(gpu.properties().compute_units * groups_per_multiprocessor);
  const size_t items =
      std::bit_floor(static_cast<size_t>(std::clamp<double>(share, least_group, best_group)));
  const bool must_divide = kernel.needs_uniform_groups && kernel.observes_groups;
  // The rows of a tile share what they load through the cache.
  const size_t row = std::max(warp, items / std::min(range.global[1] * range.global[2], items));
  Size3 local{};
  local[0] = choose_side(range.global[0], row, warp, must_divide);
  local[1] = choose_side(range.global[1], items / local[0], 1, must_divide);
  local[2] =
      choose_side(range.global[2], std::min(items / (local[0] * local[1]), gpu.limits().work_item_sizes[2]),
                  1, must_divide);
  return local;
}

}  // namespace weft
