#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace weft {

/// The memory of a device that cannot use the host's. Running out of it throws an Error.
class DeviceMemory {
 public:
  /// Gives its bytes back when it is destroyed.
  class Block {
   public:
    virtual ~Block() = default;
    uintptr_t address() const { return address_; }

   protected:
    uintptr_t address_ = 0;
  };

  virtual ~DeviceMemory() = default;

  /// Aligned to memory_alignment.
  virtual std::unique_ptr<Block> allocate(size_t size) = 0;
  /// The same in the host's memory, pinned. The device copies it at full speed, and kernels can reach it.
  virtual std::unique_ptr<Block> allocate_pinned(size_t size) = 0;

  // Each returns when the bytes have arrived, and waits for no queue.
  virtual void upload(uintptr_t to, const void* from, size_t size) = 0;
  virtual void download(void* to, uintptr_t from, size_t size) = 0;
};

}  // namespace weft
