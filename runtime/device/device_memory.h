#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace weft {

/// The memory of a device that does not use the host's. An allocation that fails throws an Error.
class DeviceMemory {
 public:
  /// An allocation, which is freed when the object is destroyed.
  class Block {
   public:
    virtual ~Block() = default;
    uintptr_t address() const { return address_; }

   protected:
    uintptr_t address_ = 0;
  };

  virtual ~DeviceMemory() = default;

  /// Allocates device memory, aligned to memory_alignment.
  virtual std::unique_ptr<Block> allocate(size_t size) = 0;
  /// Allocates pinned host memory with that alignment. The device copies it at full speed, and kernels can
  /// access it.
  virtual std::unique_ptr<Block> allocate_pinned(size_t size) = 0;

  // Blocking copies, which are not ordered with any queue's commands.
  virtual void upload(uintptr_t to, const void* from, size_t size) = 0;
  virtual void download(void* to, uintptr_t from, size_t size) = 0;
};

}  // namespace weft
