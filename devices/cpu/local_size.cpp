#include "cpu/local_size.h"

#include <algorithm>

#include "runtime/programs/nd_range.h"

namespace weft {
namespace {

constexpr size_t best_row = 256;
constexpr size_t least_row = 16;
/// Enough rows for a gang that spans several, whose rows then share loads.
constexpr size_t best_rows = 4;
constexpr size_t groups_per_thread = 4;

}  // namespace

Size3 choose_cpu_local_size(const NDRange& range, bool must_divide, size_t threads) {
  // In order of priority: a group for every thread, full gangs, and several groups for each thread to balance
  // the load.
  const double per_thread = std::max(item_count(range) / static_cast<double>(threads), 1.0);
  const bool is_flat = range.global[1] * range.global[2] == 1;
  const auto items = static_cast<size_t>(std::clamp<double>(per_thread / groups_per_thread,
                                                            std::min<double>(per_thread, least_row),
                                                            is_flat ? best_row : best_row * best_rows));
  Size3 local{};
  local[0] = choose_side(range.global[0], std::min(items, best_row), least_row, must_divide);
  // A group as wide as the whole range walks memory sequentially, which suits the hardware prefetcher.
  if (!is_flat && range.global[0] <= std::min(items, 2 * best_row) && range.global[0] % least_row == 0)
    local[0] = range.global[0];
  local[1] = choose_side(
      range.global[1], std::min(items / local[0], std::max(best_rows, best_row / local[0])), 1, must_divide);
  local[2] =
      choose_side(range.global[2], std::max<size_t>(std::min(items, best_row) / (local[0] * local[1]), 1), 1,
                  must_divide);
  return local;
}

}  // namespace weft
