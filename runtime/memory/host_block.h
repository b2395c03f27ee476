#pragma once

#include "runtime/device/device_memory.h"
#include "support/allocation.h"
#include "support/bytes.h"

namespace weft {

/// An allocation of host memory. It is pinned for a device unless `pinned_for` is null.
class HostBlock {
 public:
  HostBlock() = default;
  HostBlock(size_t size, size_t alignment, DeviceMemory* pinned_for) : size_(size) {
    if (pinned_for != nullptr) {
      pinned_ = pinned_for->allocate_pinned(size + alignment);
      data_ = reinterpret_cast<uint8_t*>(round_up(pinned_->address(), alignment));
    } else {
      pageable_ = Allocation(size, alignment);
      data_ = pageable_.data();
    }
  }

  uint8_t* data() const { return data_; }
  size_t size() const { return size_; }

 private:
  Allocation pageable_;
  std::unique_ptr<DeviceMemory::Block> pinned_;
  uint8_t* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace weft
