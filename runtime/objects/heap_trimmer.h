#pragma once

#include <atomic>
#include <cstddef>

#include "support/pages.h"

namespace weft {

/// A member of every Object, which counts them. The C library keeps the memory of small blocks that have been
/// freed, so a burst of objects, such as a million pending commands, would stay resident for good. After a
/// burst, the heap is trimmed each time that the count has fallen to a quarter.
class HeapTrimmer {
 public:
  HeapTrimmer() {
    const size_t count = live.fetch_add(1, std::memory_order_relaxed);
    if (count >= burst && count / 4 > trim_below.load(std::memory_order_relaxed))
      trim_below.store(count / 4, std::memory_order_relaxed);
  }
  HeapTrimmer(const HeapTrimmer&) = delete;
  ~HeapTrimmer() {
    const size_t count = live.fetch_sub(1, std::memory_order_relaxed);
    size_t limit = trim_below.load(std::memory_order_relaxed);
    if (count < limit && trim_below.compare_exchange_strong(limit, count / 4 < negligible ? 0 : count / 4))
      trim_heap();
  }

 private:
  /// A trim costs little against making this many objects.
  static constexpr size_t burst = 1 << 16;
  static constexpr size_t negligible = 1 << 9;

  static inline std::atomic<size_t> live = 0;
  static inline std::atomic<size_t> trim_below = 0;
};

}  // namespace weft
