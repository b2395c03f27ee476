#include "runtime/memory.h"

#include "protocol/launch_record.h"

namespace weft {
namespace {

Allocation allocate(size_t size) {
  try {
    return {size, memory_alignment};
  } catch (const std::bad_alloc&) {
    fail(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the system has no room for ", size, " bytes");
  }
}

}  // namespace

Memory::Memory(Context& context, MemoryRequest request, size_t size)
    : Object(object_kind), context_(context), request_(std::move(request)), size_(size) {
  if ((request_.flags & CL_MEM_USE_HOST_PTR) != 0) {
    data_ = static_cast<uint8_t*>(request_.host_pointer);
  } else {
    allocation_ = allocate(size);
    data_ = allocation_.data();
  }
}

Memory::Memory(Memory& parent, MemoryRequest request, size_t offset, size_t size)
    : Object(object_kind),
      context_(parent.context_),
      parent_(parent),
      request_(std::move(request)),
      data_(parent.data_ + offset),
      size_(size) {}

void Memory::add_mapping(const void* address) {
  const std::scoped_lock lock(mutex_);
  mappings_.insert(address);
}

bool Memory::remove_mapping(const void* address) {
  const std::scoped_lock lock(mutex_);
  return !mappings_.extract(address).empty();
}

size_t Memory::mapping_count() const {
  const std::scoped_lock lock(mutex_);
  return mappings_.size();
}

}  // namespace weft
