#include "support/allocation.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

#include "support/bytes.h"
#include "support/pages.h"

namespace weft {
namespace {

constexpr size_t huge_page_bytes = 2 << 20;

/// Blocks that all began at a huge page would fight for the same cache sets when they are walked together.
size_t next_stagger() {
  constexpr size_t step = 4096 + 640;
  static std::atomic<size_t> count;
  return count++ % 16 * step;
}

}  // namespace

Allocation::Allocation(size_t size, size_t alignment) : size_(size) {
  if (size > SIZE_MAX / 2 || alignment > SIZE_MAX / 4) throw std::bad_alloc();
  uintptr_t start = 0;
  if (size < huge_page_bytes) {
    // Kernels often write a few items too many, which GPUs forgive. That should not spoil the heap.
    block_ = std::malloc(round_up(size, alignment) + alignment);
    if (block_ == nullptr) throw std::bad_alloc();
    start = reinterpret_cast<uintptr_t>(block_);
  } else {
    const size_t stagger = next_stagger();
    mapped_bytes_ = round_up(size + stagger + alignment, huge_page_bytes) + huge_page_bytes;
    block_ = map_pages(mapped_bytes_);
    start = round_up<uintptr_t>(reinterpret_cast<uintptr_t>(block_), huge_page_bytes) + stagger;
  }
  data_ = reinterpret_cast<uint8_t*>(round_up<uintptr_t>(start, alignment));
}

Allocation::~Allocation() {
  if (mapped_bytes_ != 0)
    unmap_pages(block_, mapped_bytes_);
  else
    std::free(block_);
}

}  // namespace weft
