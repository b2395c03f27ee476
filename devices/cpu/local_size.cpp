#include "cpu/local_size.h"

#include <algorithm>

#include "runtime/programs/nd_range.h"

namespace weft {
namespace {

constexpr size_t best_row = 256;
constexpr size_t least_row = 16;
/// Enough for a gang whose rows share what they load.
constexpr size_t best_rows = 4;
constexpr size_t groups_per_thread = 4;

}  // namespace

Size3 choose_cpu_local_size(const KernelSignature& kernel, const NDRange& range, size_t threads) {
  // Busy threads come before full gangs, and those before groups to spare for balancing.
  const double per_thread = std::max(item_count(range) / static_cast<double>(threads), 1.0);
  const bool is_flat = range.global[1] * range.global[2] == 1;
  const auto items = static_cast<size_t>(std::clamp<double>(per_thread / groups_per_thread,
                                                            std::min<double>(per_thread, least_row),
                                                            is_flat ? best_row : best_row * best_rows));
  const bool must_divide = kernel.needs_uniform_groups && kernel.observes_groups;
  Size3 local{};
  local[0] = choose_side(range.global[0], std::min(items, best_row), least_row, must_divide);
  // A whole row keeps the accesses of a grid in the order in which the processor prefetches them.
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
