#pragma once

#include <vk_mem_alloc.h>

#include <map>
#include <memory>
#include <optional>
#include <shared_mutex>

#include "runtime/device/device_memory.h"
#include "vulkan/physical_device.h"

namespace weft::vulkan {

/// A byte of a buffer, as Vulkan's copies name it.
struct Place {
  VkBuffer buffer;
  VkDeviceSize offset;
};

/// A GPU's allocations, each a VkBuffer with a device address. The rest of Weft knows them only by their
/// addresses.
class Buffers {
 public:
  enum class Kind : uint8_t {
    device,
    mapped,  ///< An integrated GPU's memory, with a host address too.
    pinned,  ///< The host's cached memory.
    upload,  ///< For the host to write once, and the GPU to read.
  };

  /// Its `address` is the host's, or zero for Kind::device.
  class Buffer : public DeviceMemory::Block {
   public:
    ~Buffer() override;
    uint8_t* bytes() const { return reinterpret_cast<uint8_t*>(address_); }
    VkBuffer handle() const { return handle_; }
    size_t size() const { return size_; }

   private:
    friend class Buffers;
    Buffer(Buffers& owner, size_t size) : owner_(owner), size_(size) {}

    Buffers& owner_;
    size_t size_;
    VkBuffer handle_{};
    VmaAllocation allocation_{};  ///< Null for a foreign buffer.
  };

  Buffers(const PhysicalDevice& physical, VkDevice device);

  /// Returns null if there is not enough memory.
  std::unique_ptr<Buffer> try_allocate(size_t size, Kind kind);
  std::unique_ptr<Buffer> allocate(size_t size, Kind kind);
  /// Makes `find` know a buffer that was not allocated here, for as long as the result lives.
  std::unique_ptr<Buffer> add_foreign(VkBuffer handle, size_t size);
  /// Returns nothing for a host address that is in no buffer.
  std::optional<Place> find(uintptr_t address, bool is_host_address) const;

 private:
  void add_to_index(Buffer& buffer);

  using Index = std::map<uintptr_t, const Buffer*, std::greater<>>;

  VkDevice device_;
  VmaAllocator allocator_{};
  mutable std::shared_mutex mutex_;  ///< Guards the members below. No other lock is taken while it is held.
  Index by_device_address_;
  Index by_host_address_;
};

}  // namespace weft::vulkan
