#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace weft {

/// An aligned block of uninitialised memory. Blocks of 2 MiB or more are mapped directly, in huge pages where
/// available, and use no physical memory until touched. Recently freed mappings are reused.
class Allocation {
 public:
  Allocation() = default;
  /// `alignment` must be a power of two. Throws std::bad_alloc.
  Allocation(size_t size, size_t alignment);
  Allocation(Allocation&& other) noexcept { swap(other); }
  Allocation& operator=(Allocation other) noexcept {
    swap(other);
    return *this;
  }
  ~Allocation();

  uint8_t* data() const { return data_; }
  size_t size() const { return size_; }

 private:
  void swap(Allocation& other) noexcept {
    std::swap(block_, other.block_);
    std::swap(mapped_bytes_, other.mapped_bytes_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

  void* block_ = nullptr;
  size_t mapped_bytes_ = 0;  ///< Zero if the block is from the heap.
  uint8_t* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace weft
