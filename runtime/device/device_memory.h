#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "abi/image_descriptor.h"
#include "runtime/device/stream.h"

namespace weft {

/// An image as a GPU's texture units read it. They may need a copy in a layout of their own.
class Texture {
 public:
  enum class Shape : uint8_t { plane, layers, volume };

  virtual ~Texture() = default;
  /// Brings that copy up to date for the stream's next commands. An empty `version` is always a new one.
  virtual void refresh(Stream& stream, std::optional<uint64_t> version) = 0;

  std::array<uint64_t, texture_modes> handles{};  ///< For ImageDescriptor::textures.
};

class ImportedBlock;

/// The memory of a device that does not use the host's. An allocation that fails throws an Error.
class DeviceMemory {
 public:
  /// An allocation, which is freed when the object is destroyed.
  class Block {
   public:
    virtual ~Block() = default;
    uintptr_t address() const { return address_; }

    /// Only for a block from allocate_mapped.
    uintptr_t device_address() const { return device_address_; }

   protected:
    uintptr_t address_ = 0;
    uintptr_t device_address_ = 0;
  };

  virtual ~DeviceMemory() = default;

  /// Allocates device memory, aligned to memory_alignment.
  virtual std::unique_ptr<Block> allocate(size_t size) = 0;
  /// Allocates pinned host memory with that alignment. The device copies it at full speed. Null if the system
  /// will not pin that much.
  virtual std::unique_ptr<Block> allocate_pinned(size_t size) = 0;
  /// True if kernels can access pinned memory, at the host's address.
  virtual bool shares_addresses() const = 0;
  /// True if an address in this memory may also be one of the host's, or of another device's.
  virtual bool has_own_address_space() const = 0;
  /// Allocates memory with that alignment which both the host and kernels access at full speed, each at an
  /// address of its own. Null if the device has none, or too little.
  virtual std::unique_ptr<Block> allocate_mapped(size_t size) = 0;
  /// Allocates memory with that alignment which has one address for the host and the device, and whose pages
  /// move to whichever accesses them. Null if the device has none, or too little.
  virtual std::unique_ptr<Block> allocate_managed(size_t size) = 0;
  /// Returns a texture for an image in this memory. Null if its format or size has none, or memory is short.
  /// `descriptor` is the address of the kernels' copy of `image`, whose handles `refresh` may replace.
  virtual std::unique_ptr<Texture> create_texture(const ImageDescriptor& image, uintptr_t descriptor,
                                                  Texture::Shape shape) = 0;
  /// Only with Feature::opaque_fd_memory. Closes the descriptor if it succeeds.
  virtual std::unique_ptr<ImportedBlock> import(int descriptor, size_t size) = 0;

  // Blocking copies, which are not ordered with any queue's commands.
  virtual void upload(uintptr_t to, const void* from, size_t size) = 0;
  virtual void download(void* to, uintptr_t from, size_t size) = 0;
};

/// Device memory that another API has allocated.
class ImportedBlock : public DeviceMemory::Block {
 public:
  // These take the memory from the other API for the stream's later commands, and give it back.
  virtual void acquire(Stream& stream) = 0;
  virtual void release(Stream& stream) = 0;
};

}  // namespace weft
