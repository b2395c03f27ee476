#include "runtime/memory/memory.h"

#include <algorithm>

#include "abi/launch_record.h"
#include "runtime/device/device.h"

namespace weft {
namespace {

/// Buffers up to this size start as zeros. OpenCL does not promise that, but programs often count on it for a
/// flag or a counter.
constexpr size_t most_cleared_bytes = 4096;

/// The host's copy of a larger buffer takes no memory until it is used, since a GPU may have more than the
/// host.
constexpr size_t most_committed_bytes = 64 << 20;

HostBlock allocate(const Context& context, cl_mem_flags flags, size_t size) try {
  if (context.device_memories().empty()) return {size, memory_alignment};
  if (DeviceMemory* memory = context.only_device_memory()) {
    if (auto mapped = memory->allocate_mapped(size)) return HostBlock::mapped(size, std::move(mapped));
  }
  if ((flags & CL_MEM_ALLOC_HOST_PTR) != 0) {
    if (auto pinned = context.device_memories().front()->allocate_pinned(size + memory_alignment))
      return {size, memory_alignment, std::move(pinned)};
  }
  return size > most_committed_bytes ? HostBlock::reserve(size) : HostBlock(size, memory_alignment);
} catch (const std::bad_alloc&) {
  fail(CL_MEM_OBJECT_ALLOCATION_FAILURE, "cannot allocate ", size, " bytes of host memory");
}

bool has_one_physical_memory(const Context& context) {
  return std::ranges::all_of(context.devices(), [](const Ref<Device>& device) {
    return device->memory() == nullptr ||
           (device->capabilities().memory.is_integrated && device->memory()->shares_addresses());
  });
}

}  // namespace

Memory::Memory(Context& context, MemoryRequest request, size_t size)
    : Object(object_kind), context_(context), request_(std::move(request)), size_(size) {
  if (request_.import) {
    allocation_ = HostBlock::reserve(size);
    data_ = allocation_.data();
    residency_.emplace(data_, size, /*is_reserved=*/true, context.device_memories());
    std::unique_ptr<ImportedBlock> block = importer()->import(request_.import->descriptor, size);
    imported_ = block.get();
    residency_->adopt(importer(), std::move(block));
    return;
  }
  const bool borrows = (request_.flags & CL_MEM_USE_HOST_PTR) != 0;
  const bool is_cleared = !borrows && size <= most_cleared_bytes;
  if (borrows) {
    data_ = static_cast<uint8_t*>(request_.host_pointer);
  } else {
    allocation_ = allocate(context, request_.flags, size);
    data_ = allocation_.data();
    if (is_cleared) std::fill_n(data_, size, 0);
  }
  if (borrows && context.shared_memory().bytes_from(data_) != 0) return;
  tracking_ = Tracking(data_, size, (request_.flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0);
  if (context.device_memories().empty() || is_mapped()) return;
  if (allocation_.kind() == HostBlock::Kind::shared && has_one_physical_memory(context)) return;
  residency_.emplace(data_, size, allocation_.kind() == HostBlock::Kind::reserved, context.device_memories());
  if (borrows || is_cleared) residency_->acquire(nullptr, 0, size, Intent::overwrite);
}

Memory::Memory(Memory& parent, MemoryRequest request, size_t offset, size_t size)
    : Object(object_kind),
      context_(parent.context_),
      parent_(parent),
      request_(std::move(request)),
      data_(parent.data_ + offset),
      size_(size),
      root_(parent.root_) {}

uintptr_t Memory::address_in(DeviceMemory* memory) const {
  if (memory != nullptr && is_mapped()) return root_->allocation_.device_address() + (data_ - root_->data_);
  if (!migrates()) return reinterpret_cast<uintptr_t>(data_);
  return root_->residency_->address_in(memory) + (data_ - root_->data_);
}

void Memory::acquire(DeviceMemory* memory, size_t first, size_t end, Intent intent) const {
  const size_t start = data_ - root_->data_;
  // The padding after an image's last row may extend past the end of its parent buffer.
  if (migrates())
    root_->residency_->acquire(memory, start + first, std::min(start + end, root_->size_), intent);
}

void Memory::add_mapping(const Mapping& mapping) {
  const std::scoped_lock lock(mutex_);
  const size_t written = mapping.is_written ? mapping.size[0] * mapping.size[1] * mapping.size[2] : 0;
  mappings_.emplace(std::pair(mapping.offset, written), mapping);
}

std::optional<Mapping> Memory::remove_mapping(const void* address) {
  const std::scoped_lock lock(mutex_);
  const size_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(data_);
  const auto first = mappings_.lower_bound({offset, 0});
  const auto end = mappings_.upper_bound({offset, SIZE_MAX});
  if (first == end) return std::nullopt;
  // The API does not say which of several mappings at one address is being unmapped. To lose no write, each
  // unmap writes back the largest writable one.
  const Mapping largest = std::prev(end)->second;
  mappings_.erase(first);
  return largest;
}

size_t Memory::mapping_count() const {
  const std::scoped_lock lock(mutex_);
  return mappings_.size();
}

}  // namespace weft
