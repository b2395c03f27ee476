#include <vulkan/vulkan_accelerator.h>

#include "runtime/objects/error.h"

namespace weft::vulkan {

namespace {

/// Drivers do not say how much private memory they can give, and some crash beyond it.
constexpr uint64_t most_private_bytes = 64 << 10;

/// Vulkan promises only 64 bytes of alignment for a mapping, though drivers give whole pages.
std::unique_ptr<DeviceMemory::Block> aligned_on_host(std::unique_ptr<Buffers::Buffer> buffer) {
  return buffer && buffer->address() % memory_alignment == 0 ? std::move(buffer) : nullptr;
}

}  // namespace

VulkanAccelerator::Opened& VulkanAccelerator::opened() {
  if (Opened* known = opened_) return *known;
  const std::scoped_lock lock(mutex_);
  if (opened_ == nullptr) opened_ = new Opened(physical_);
  return *opened_;
}

void VulkanAccelerator::start() try { opened(); } catch (const Error& error) {
  fail(CL_DEVICE_NOT_AVAILABLE, error.what());
}

AcceleratorLimits VulkanAccelerator::limits() const {
  const uint32_t* groups = physical_.limits().maxComputeWorkGroupCount;
  // The compiler takes a group's number for a non-negative int.
  const auto side = [&](unsigned i) { return std::min<uint64_t>(groups[i], INT32_MAX); };
  return {.groups = {side(0), side(1), side(2)},
          .row_pitch = SIZE_MAX,
          .inline_bytes = 64 << 10,
          .private_bytes = most_private_bytes,
          .resident_items = physical_.nvidia_items()};
}

std::unique_ptr<AcceleratorKernel> VulkanAccelerator::load(const NativeCode& code) {
  return std::make_unique<VulkanKernel>(gpu(), code, transfer_stream());
}

std::optional<uintptr_t> VulkanAccelerator::allocate(size_t size) {
  std::unique_ptr<Buffers::Buffer> buffer = gpu().buffers.try_allocate(size, Buffers::Kind::device);
  if (!buffer) return std::nullopt;
  const uintptr_t address = buffer->device_address();
  const std::scoped_lock lock(mutex_);
  allocations_.emplace(address, std::move(buffer));
  return address;
}

void VulkanAccelerator::free(uintptr_t address) noexcept {
  const std::scoped_lock lock(mutex_);
  allocations_.erase(address);
}

std::unique_ptr<DeviceMemory::Block> VulkanAccelerator::allocate_pinned(size_t size) {
  return aligned_on_host(gpu().buffers.try_allocate(size, Buffers::Kind::pinned));
}

std::unique_ptr<DeviceMemory::Block> VulkanAccelerator::allocate_mapped(size_t size) {
  return physical_.is_integrated() ? aligned_on_host(gpu().buffers.try_allocate(size, Buffers::Kind::mapped))
                                   : nullptr;
}

HostMemory VulkanAccelerator::kind_of(const void* address) {
  return gpu().buffers.find(reinterpret_cast<uintptr_t>(address), /*is_host_address=*/true)
             ? HostMemory::pinned
             : HostMemory::pageable;
}

}  // namespace weft::vulkan
