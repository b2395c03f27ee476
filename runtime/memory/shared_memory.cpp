#include "runtime/memory/shared_memory.h"

#include "runtime/objects/error.h"

namespace weft {

void* SharedMemory::allocate(size_t size, size_t alignment, DeviceMemory* home) {
  std::unique_ptr<DeviceMemory::Block> block =
      home != nullptr ? home->allocate_managed(size + alignment) : nullptr;
  if (!block && pinner_ != nullptr) block = pinner_->allocate_pinned(size + alignment);
  require(block || pinner_ == nullptr, CL_OUT_OF_RESOURCES, "cannot allocate ", size,
          " bytes of pinned host memory");
  HostBlock allocation = block ? HostBlock(size, alignment, std::move(block)) : HostBlock(size, alignment);
  void* address = allocation.data();
  const std::scoped_lock lock(mutex_);
  allocations_.emplace(address, std::move(allocation));
  return address;
}

void SharedMemory::free(const void* address) {
  std::unique_lock lock(mutex_);
  const auto freed = allocations_.extract(address);
  if (!freed) return;
  mapped_.erase(mapped_.lower_bound(address),
                mapped_.lower_bound(freed.mapped().data() + freed.mapped().size()));
  lock.unlock();  // Freeing may wait for the device.
}

size_t SharedMemory::bytes_from(const void* address) const {
  const std::scoped_lock lock(mutex_);
  const auto below = allocations_.lower_bound(address);
  if (below == allocations_.end()) return 0;
  const size_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(below->first);
  return offset < below->second.size() ? below->second.size() - offset : 0;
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
