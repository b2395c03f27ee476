#include "support/allocation.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <new>

#include "support/bytes.h"
#include "support/pages.h"
#include "support/threads.h"

namespace weft {
namespace {

constexpr size_t huge_page_bytes = 2 << 20;
constexpr size_t staggers = 16;
constexpr size_t stagger_step = 4096 + 640;

/// Returns an offset for the next large block. If all blocks started on a huge-page boundary, those that a
/// kernel walks in step would compete for the same cache sets.
size_t next_stagger() {
  static std::atomic<size_t> count;
  return count++ % staggers * stagger_step;
}

/// Recently freed mappings, kept for reuse. Programs often release a buffer and create another of the same
/// size, and the operating system takes longer to zero new pages than most kernels take to fill them.
/// `mutex_` guards all members, and no other lock is taken under it.
class SpareMappings {
 public:
  /// Returns a spare mapping of exactly this size, or else a new one. Throws std::bad_alloc.
  void* take(size_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (const auto spare = std::ranges::find(spares_, bytes, &Spare::bytes); spare != spares_.end()) {
      void* pages = spare->pages;
      total_bytes_ -= bytes;
      spares_.erase(spare);
      return pages;
    }
    try {
      return map_pages(bytes);
    } catch (const std::bad_alloc&) {
      shrink_to(0);
      return map_pages(bytes);
    }
  }

  void put_back(void* pages, size_t bytes) noexcept try {
    if (bytes > max_total_bytes) return unmap_pages(pages, bytes);
    mark_pages_reclaimable(pages, bytes);
    const std::scoped_lock lock(mutex_);
    spares_.push_front({pages, bytes});
    total_bytes_ += bytes;
    shrink_to(max_total_bytes);
  } catch (const std::exception&) {
    unmap_pages(pages, bytes);
  }

 private:
  static constexpr size_t max_total_bytes = sizeof(void*) == 8 ? 512 << 20 : 32 << 20;

  struct Spare {
    void* pages;
    size_t bytes;
  };

  void shrink_to(size_t bytes) {
    for (; total_bytes_ > bytes; spares_.pop_back()) {
      total_bytes_ -= spares_.back().bytes;
      unmap_pages(spares_.back().pages, spares_.back().bytes);
    }
  }

  std::mutex mutex_;
  std::deque<Spare> spares_;  ///< The newest first.
  size_t total_bytes_ = 0;
};

}  // namespace

Allocation::Allocation(size_t size, size_t alignment) : size_(size) {
  if (size > SIZE_MAX / 2 || alignment > SIZE_MAX / 4) throw std::bad_alloc();
  uintptr_t start = 0;
  if (size < huge_page_bytes) {
    // The size is rounded up because kernels often write slightly past the end of a buffer. GPUs tolerate
    // that, and here it must not corrupt the heap.
    block_ = std::malloc(round_up(size, alignment) + alignment);
    if (block_ == nullptr) throw std::bad_alloc();
    start = reinterpret_cast<uintptr_t>(block_);
  } else {
    mapped_bytes_ = round_up(size + staggers * stagger_step + alignment, huge_page_bytes) + huge_page_bytes;
    block_ = per_process<SpareMappings>().take(mapped_bytes_);
    start = round_up<uintptr_t>(reinterpret_cast<uintptr_t>(block_), huge_page_bytes) + next_stagger();
  }
  data_ = reinterpret_cast<uint8_t*>(round_up<uintptr_t>(start, alignment));
}

Allocation::~Allocation() {
  if (mapped_bytes_ != 0)
    per_process<SpareMappings>().put_back(block_, mapped_bytes_);
  else
    std::free(block_);
}

}  // namespace weft
