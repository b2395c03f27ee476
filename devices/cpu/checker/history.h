#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <vector>

#include "cpu/checker/stamps.h"

namespace weft {

/// A table of zeros whose pages are allocated when they are first written. Threads may use different entries
/// at once.
template <class Entry>
class SparseTable {
 public:
  explicit SparseTable(size_t size) : pages_(size / page_entries + 1) {}
  SparseTable(const SparseTable&) = delete;
  ~SparseTable() {
    for (const auto& page : pages_) delete page.load(std::memory_order_relaxed);
  }

  /// Null if the entry's page has never been written.
  Entry* find(size_t index) const {
    Page* page = pages_[index / page_entries].load(std::memory_order_acquire);
    return page != nullptr ? &(*page)[index % page_entries] : nullptr;
  }

  Entry& operator[](size_t index) {
    if (Entry* entry = find(index)) [[likely]]
      return *entry;
    auto fresh = std::make_unique<Page>();
    if (Page* none = nullptr; pages_[index / page_entries].compare_exchange_strong(none, fresh.get()))
      std::ignore = fresh.release();
    return *find(index);
  }

 private:
  static constexpr size_t page_entries = 2048;
  using Page = std::array<Entry, page_entries>;

  std::vector<std::atomic<Page*>> pages_;
};

/// The last accesses to each unit of a block of memory.
struct AccessTables {
  explicit AccessTables(size_t units) : writes(units), shared(units) {}

  /// The last access that excludes all others: a write that is not atomic.
  SparseTable<Stamp> writes;
  /// Two of the reads and atomic updates since. If any of those is unordered with a later write, then one of
  /// these is, since they are as far apart as any two.
  SparseTable<std::array<Stamp, 2>> shared;
};

/// What a launch has done to a block of memory. An access of whole words is recorded by word, and any other
/// by byte. Each is compared with both.
struct History {
  static constexpr size_t word_bytes = 4;

  explicit History(size_t size) : words(size / word_bytes), bytes(size) {}

  AccessTables words;
  AccessTables bytes;
  std::atomic<bool> has_bytes = false;
};

}  // namespace weft
