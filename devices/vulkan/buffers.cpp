#include "vulkan/buffers.h"

#include <mutex>

#include "abi/launch_record.h"
#include "runtime/objects/error.h"

namespace weft::vulkan {

namespace {

/// The allocator's default of 256 MiB would make a small program's first buffer slow.
constexpr VkDeviceSize block_bytes = 64 << 20;

VmaAllocationCreateInfo memory_for(Buffers::Kind kind) {
  constexpr VkMemoryPropertyFlags own = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  constexpr VkMemoryPropertyFlags visible =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  constexpr VkMemoryPropertyFlags cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  const auto mapped = [](VkMemoryPropertyFlags required, VkMemoryPropertyFlags preferred) {
    return VmaAllocationCreateInfo{
        .flags = VMA_ALLOCATION_CREATE_MAPPED_BIT, .requiredFlags = required, .preferredFlags = preferred};
  };
  switch (kind) {
    case Buffers::Kind::mapped: return mapped(own | visible | cached, 0);
    case Buffers::Kind::pinned: return mapped(visible, cached);
    case Buffers::Kind::upload: return mapped(visible, own);
    case Buffers::Kind::device: break;
  }
  return {.requiredFlags = own};
}

}  // namespace

Buffers::Buffer::~Buffer() {
  std::unique_lock lock(owner_.mutex_);
  owner_.by_device_address_.erase(device_address_);
  owner_.by_host_address_.erase(address_);
  lock.unlock();
  if (const ExitGuard guard; guard.allows_call() && allocation_ != nullptr)
    vmaDestroyBuffer(owner_.allocator_, handle_, allocation_);
}

Buffers::Buffers(const PhysicalDevice& physical, VkDevice device) : device_(device) {
  const VmaVulkanFunctions functions{.vkGetInstanceProcAddr = api().vkGetInstanceProcAddr,
                                     .vkGetDeviceProcAddr = api().vkGetDeviceProcAddr.pointer};
  const VmaAllocatorCreateInfo request{.flags = VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT,
                                       .physicalDevice = physical.handle,
                                       .device = device,
                                       .preferredLargeHeapBlockSize = block_bytes,
                                       .pVulkanFunctions = &functions,
                                       .instance = api().instance,
                                       .vulkanApiVersion = VK_API_VERSION_1_2};
  check(vmaCreateAllocator(&request, &allocator_), "start the memory allocator");
}

std::unique_ptr<Buffers::Buffer> Buffers::try_allocate(size_t size, Kind kind) {
  // Whole words, since a shader may reach a byte through its word.
  size = round_up(std::max<size_t>(size, 1), memory_alignment);
  std::unique_ptr<Buffer> buffer(new Buffer(*this, size));
  const VkBufferCreateInfo request{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = buffer_usage};
  const VmaAllocationCreateInfo memory = memory_for(kind);
  VmaAllocationInfo made{};
  const ExitGuard guard;
  const VkResult result = !guard.allows_call()
                              ? VK_ERROR_DEVICE_LOST
                              : vmaCreateBufferWithAlignment(allocator_, &request, &memory, memory_alignment,
                                                             &buffer->handle_, &buffer->allocation_, &made);
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY) return nullptr;
  check(result, "allocate memory");
  if (kind != Kind::device) buffer->address_ = reinterpret_cast<uintptr_t>(made.pMappedData);
  add_to_index(*buffer);
  return buffer;
}

std::unique_ptr<Buffers::Buffer> Buffers::add_foreign(VkBuffer handle, size_t size) {
  std::unique_ptr<Buffer> buffer(new Buffer(*this, size));
  buffer->handle_ = handle;
  add_to_index(*buffer);
  return buffer;
}

void Buffers::add_to_index(Buffer& buffer) {
  const VkBufferDeviceAddressInfo question{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                           .buffer = buffer.handle_};
  buffer.device_address_ = api().vkGetBufferDeviceAddress(device_, &question);
  const std::scoped_lock lock(mutex_);
  by_device_address_[buffer.device_address_] = &buffer;
  if (buffer.address_ != 0) by_host_address_[buffer.address_] = &buffer;
}

std::unique_ptr<Buffers::Buffer> Buffers::allocate(size_t size, Kind kind) {
  std::unique_ptr<Buffer> buffer = try_allocate(size, kind);
  require(buffer != nullptr, CL_OUT_OF_RESOURCES, "cannot allocate ", size,
          " bytes of memory that the GPU can access");
  return buffer;
}

std::optional<Place> Buffers::find(uintptr_t address, bool is_host_address) const {
  const Index& index = is_host_address ? by_host_address_ : by_device_address_;
  const std::shared_lock lock(mutex_);
  const auto below = index.lower_bound(address);
  if (below != index.end() && address - below->first < below->second->size())
    return Place{below->second->handle(), address - below->first};
  require(is_host_address, CL_INVALID_VALUE, "the address is in none of the GPU's allocations");
  return std::nullopt;
}

}  // namespace weft::vulkan
