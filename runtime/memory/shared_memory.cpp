#include "runtime/memory/shared_memory.h"

#include "runtime/objects/error.h"

namespace weft {

void* SharedMemory::allocate(size_t size, size_t alignment, DeviceMemory* home, bool is_open_to_host) {
  const size_t bytes = size + 1;
  std::unique_ptr<DeviceMemory::Block> block =
      home != nullptr ? home->allocate_managed(bytes + alignment) : nullptr;
  if (!block && pinner_ != nullptr) block = pinner_->allocate_pinned(bytes + alignment);
  require(block || pinner_ == nullptr, CL_OUT_OF_RESOURCES, "cannot allocate ", size,
          " bytes of pinned host memory");
  HostBlock allocation = block ? HostBlock(bytes, alignment, std::move(block)) : HostBlock(bytes, alignment);
  void* address = allocation.data();
  const std::scoped_lock lock(mutex_);
  allocations_.emplace(address, Block{std::move(allocation), size, Tracking(address, size, is_open_to_host)});
  return address;
}

void SharedMemory::free(const void* address) {
  std::unique_lock lock(mutex_);
  auto freed = allocations_.extract(address);
  if (!freed) return;
  mapped_.erase(mapped_.lower_bound(address),
                mapped_.lower_bound(freed.mapped().memory.data() + freed.mapped().size));
  lock.unlock();  // Freeing may wait for the device.
  freed.mapped().tracking.retire(freed.mapped().memory);
}

size_t SharedMemory::bytes_from(const void* address) const {
  const std::scoped_lock lock(mutex_);
  const auto below = allocations_.lower_bound(address);
  if (below == allocations_.end()) return 0;
  const size_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(below->first);
  return offset < below->second.size ? below->second.size - offset : 0;
}

void SharedMemory::note_map(const void* address, size_t size) {
  const std::scoped_lock lock(mutex_);
  mapped_[address] = size;
}

size_t SharedMemory::note_unmap(const void* address) {
  const std::scoped_lock lock(mutex_);
  const auto mapping = mapped_.extract(address);
  return mapping ? mapping.mapped() : 0;
}

}  // namespace weft
