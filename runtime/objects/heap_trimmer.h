#pragma once

#include <atomic>
#include <cstddef>

#include "support/pages.h"

namespace weft {

/// Returns freed heap memory to the operating system after a burst of objects.
///
/// The C library keeps small freed blocks, so the memory of a million pending commands would otherwise stay
/// resident for ever. Every Object has a HeapTrimmer, which counts the live objects. After a burst, the heap
/// is trimmed each time that the count has fallen to a quarter.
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
  /// The least number of live objects that counts as a burst. A trim is cheap compared with creating that
  /// many.
  static constexpr size_t burst = 1 << 16;
  static constexpr size_t negligible = 1 << 9;

  static inline std::atomic<size_t> live = 0;
  static inline std::atomic<size_t> trim_below = 0;
};

}  // namespace weft
