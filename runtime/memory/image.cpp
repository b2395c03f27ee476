#include "runtime/memory/image.h"

namespace weft {

uintptr_t Image::descriptor_in(DeviceMemory* memory) {
  if (memory == nullptr) return reinterpret_cast<uintptr_t>(&descriptor_);
  const std::scoped_lock lock(descriptors_mutex_);
  if (!descriptors_.contains(memory)) {
    ImageDescriptor descriptor = descriptor_;
    descriptor.pixels = address_in(memory);
    std::unique_ptr<DeviceMemory::Block> block = memory->allocate(sizeof descriptor);
    memory->upload(block->address(), &descriptor, sizeof descriptor);
    descriptors_[memory] = std::move(block);
  }
  return descriptors_[memory]->address();
}

}  // namespace weft
