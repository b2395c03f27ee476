#pragma once

#include <array>
#include <optional>

#include "runtime/memory/residency.h"
#include "runtime/memory/tracking.h"
#include "runtime/objects/context.h"
#include "support/bytes.h"

namespace weft {

/// CL_MEM_IMMUTABLE_EXT, which older headers lack.
inline constexpr cl_mem_flags immutable_memory = 1 << 6;

/// Another API's allocation, to be used as the copy of a memory object in one device's memory.
struct MemoryImport {
  DeviceMemory* memory;
  int descriptor;
};

/// The arguments with which the application created a memory object.
struct MemoryRequest {
  cl_mem_flags flags = 0;
  void* host_pointer = nullptr;
  std::vector<cl_mem_properties> properties;
  std::optional<MemoryImport> import = {};
};

/// A region of a memory object that the application has mapped.
struct Mapping {
  size_t offset = 0;
  std::array<size_t, 3> size{};  ///< Bytes, rows and slices.
  size_t row_pitch = 0;
  size_t slice_pitch = 0;
  bool is_written = false;
};

/// A buffer, or the storage of an Image or a Pipe. The host's copy of the data is allocated here, is the
/// application's (CL_MEM_USE_HOST_PTR), or is a part of a parent's.
class Memory : public Object {
 public:
  static constexpr ObjectKind object_kind = ObjectKind::memory;

  /// The caller does the copy that CL_MEM_COPY_HOST_PTR asks for.
  Memory(Context& context, MemoryRequest request, size_t size);
  Memory(Memory& parent, MemoryRequest request, size_t offset, size_t size);
  ~Memory() override { tracking_.retire(allocation_); }

  virtual cl_mem_object_type type() const { return CL_MEM_OBJECT_BUFFER; }
  bool is_buffer() const { return type() == CL_MEM_OBJECT_BUFFER; }
  bool is_image() const { return !is_buffer() && type() != CL_MEM_OBJECT_PIPE; }
  Context& context() const { return *context_; }
  cl_mem_flags flags() const { return request_.flags; }
  bool kernels_only_read() const { return (flags() & (CL_MEM_READ_ONLY | immutable_memory)) != 0; }
  /// Null unless this object itself was created from another API's allocation.
  ImportedBlock* imported() const { return imported_; }
  DeviceMemory* importer() const { return request_.import ? request_.import->memory : nullptr; }
  const std::vector<cl_mem_properties>& properties() const { return request_.properties; }
  Memory* parent() const { return parent_.get(); }
  size_t offset() const { return parent_ ? data_ - parent_->data_ : 0; }
  /// The host's copy of the data, which may be out of date.
  uint8_t* data() const { return data_; }
  size_t size() const { return size_; }

  /// True if some device keeps a separate copy of the data. Shared virtual memory never migrates, nor does
  /// pinned or mapped memory on an integrated GPU.
  bool migrates() const { return root_->residency_.has_value(); }
  /// True if the context's only GPU accesses the host's copy itself, at another address.
  bool is_mapped() const { return root_->allocation_.kind() == HostBlock::Kind::mapped; }
  /// False if kernels with this memory cannot access the object, since it is over shared virtual memory.
  bool is_within_reach_of(const DeviceMemory* memory) const {
    return memory == nullptr || migrates() || is_mapped() || memory->shares_addresses();
  }
  // These three are like Residency's, with offsets from the start of this object.
  uintptr_t address_in(DeviceMemory* memory) const;
  void acquire(DeviceMemory* memory, size_t first, size_t end, Intent intent) const;
  size_t bytes_missing(DeviceMemory* memory, size_t first, size_t end) const {
    const size_t start = data_ - root_->data_;
    return migrates() ? root_->residency_->bytes_missing(memory, start + first, start + end) : 0;
  }
  /// Changes whenever a command that may write the data starts. Only for an object that migrates.
  uint64_t version() const { return root_->residency_->version(); }

  void add_mapping(const Mapping& mapping);
  /// Forgets a mapping that starts at this address, and returns what must be written back. Empty if there is
  /// none.
  std::optional<Mapping> remove_mapping(const void* address);
  size_t mapping_count() const;

  void on_destruction(std::function<void()> callback) { destructor_callbacks_.add(std::move(callback)); }

 private:
  Ref<Context> context_;
  Ref<Memory> parent_;
  DestructorCallbacks
      destructor_callbacks_;  ///< Declared here, to run before the parent and the context are released.
  MemoryRequest request_;
  HostBlock allocation_;
  Tracking tracking_;
  uint8_t* data_;
  size_t size_;
  Memory* root_ = this;                 ///< The outermost parent, which owns the storage.
  std::optional<Residency> residency_;  ///< Only for an object that migrates and has no parent.
  ImportedBlock* imported_ = nullptr;   ///< Owned by `residency_`.

  mutable std::mutex mutex_;  ///< Guards `mappings_`. No other lock is taken while it is held.
  /// Ordered by offset, and then by the number of bytes that the host may write.
  std::multimap<std::pair<size_t, size_t>, Mapping> mappings_;
};

}  // namespace weft
