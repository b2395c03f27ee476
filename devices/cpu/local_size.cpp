#include "cpu/local_size.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "runtime/nd_range.h"

namespace weft {
namespace {

constexpr size_t best_items = 256;
constexpr size_t least_items = 16;
/// A row of this many work-items fills whole gangs of any usual width.
constexpr size_t gang_multiple = 64;
constexpr size_t groups_per_thread = 4;

size_t largest_divisor(size_t size, size_t limit) {
  size_t divisor = std::min(size, limit);
  while (size % divisor != 0) --divisor;
  return divisor;
}

/// Powers of two come first, so that a program with many global sizes needs few variants.
size_t choose_side(size_t size, size_t limit, size_t least, bool must_divide) {
  const size_t power = std::gcd(size, std::bit_floor(limit));
  if (power >= std::min(least, limit) || power == size) return power;
  return must_divide ? largest_divisor(size, limit) : std::min(size, std::bit_floor(limit));
}

}  // namespace

Size3 choose_cpu_local_size(const KernelSignature& kernel, const NDRange& range, size_t threads) {
  // The application's tiles may be what keeps its data in the cache, so they stay unless they starve the
  // gangs.
  if (range.local[0] >= least_items && product(range.local) >= gang_multiple) return range.local;

  const double fair_share = item_count(range) / static_cast<double>(threads * groups_per_thread);
  const auto items = static_cast<size_t>(std::clamp<double>(fair_share, least_items, best_items));
  const bool must_divide = kernel.needs_uniform_groups && kernel.observes_groups;
  const size_t row = range.global[1] * range.global[2] > 1 ? std::min(items, gang_multiple) : items;
  Size3 local{};
  local[0] = choose_side(range.global[0], row, least_items, must_divide);
  local[1] = choose_side(range.global[1], items / local[0], 1, must_divide);
  local[2] = choose_side(range.global[2], items / (local[0] * local[1]), 1, must_divide);
  return local;
}

}  // namespace weft
