#pragma once

#include "runtime/device/device_memory.h"
#include "support/allocation.h"
#include "support/bytes.h"
#include "support/pages.h"

namespace weft {

/// An allocation that has a host address.
class HostBlock {
 public:
  enum class Kind : uint8_t {
    pageable,
    reserved,  ///< Only addresses. Each part needs commit_pages before its first use.
    shared,    ///< Pinned or managed, so that devices can access it too.
    mapped,    ///< From DeviceMemory::allocate_mapped.
  };

  HostBlock() = default;
  HostBlock(size_t size, size_t alignment)
      : pageable_(size, alignment), data_(pageable_.data()), size_(size) {}
  /// The block must have `size + alignment` bytes.
  HostBlock(size_t size, size_t alignment, std::unique_ptr<DeviceMemory::Block> shared)
      : kind_(Kind::shared),
        block_(std::move(shared)),
        data_(reinterpret_cast<uint8_t*>(round_up(block_->address(), alignment))),
        size_(size) {}

  static HostBlock reserve(size_t size) {
    HostBlock reserved(size, 1, std::make_unique<ReservedPages>(size));
    reserved.kind_ = Kind::reserved;
    return reserved;
  }

  static HostBlock mapped(size_t size, std::unique_ptr<DeviceMemory::Block> block) {
    HostBlock mapped(size, 1, std::move(block));
    mapped.kind_ = Kind::mapped;
    return mapped;
  }

  uintptr_t device_address() const { return block_->device_address(); }
  Kind kind() const { return kind_; }
  uint8_t* data() const { return data_; }
  size_t size() const { return size_; }

 private:
  class ReservedPages : public DeviceMemory::Block {
   public:
    explicit ReservedPages(size_t size) : size_(size) {
      address_ = reinterpret_cast<uintptr_t>(reserve_pages(size));
    }
    ~ReservedPages() override { unmap_pages(reinterpret_cast<void*>(address_), size_); }

   private:
    size_t size_;
  };

  Kind kind_ = Kind::pageable;
  Allocation pageable_;
  std::unique_ptr<DeviceMemory::Block> block_;
  uint8_t* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace weft
