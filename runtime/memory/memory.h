#pragma once

#include <array>
#include <optional>

#include "runtime/memory/residency.h"
#include "runtime/objects/context.h"
#include "support/bytes.h"

namespace weft {

/// What the application said when it made a memory object.
struct MemoryRequest {
  cl_mem_flags flags = 0;
  void* host_pointer = nullptr;
  std::vector<cl_mem_properties> properties;
};

/// A box that the host has mapped.
struct Mapping {
  size_t offset = 0;
  std::array<size_t, 3> size{};  ///< Bytes, rows and slices.
  size_t row_pitch = 0;
  size_t slice_pitch = 0;
  bool is_written = false;
};

/// A buffer, or the bytes of an Image or a Pipe. It owns them, borrows them from the application, or is a
/// view of a parent.
class Memory : public Object {
 public:
  static constexpr ObjectKind object_kind = ObjectKind::memory;

  /// Copies nothing, even with CL_MEM_COPY_HOST_PTR.
  Memory(Context& context, MemoryRequest request, size_t size);
  Memory(Memory& parent, MemoryRequest request, size_t offset, size_t size);

  virtual cl_mem_object_type type() const { return CL_MEM_OBJECT_BUFFER; }
  bool is_buffer() const { return type() == CL_MEM_OBJECT_BUFFER; }
  bool is_image() const { return !is_buffer() && type() != CL_MEM_OBJECT_PIPE; }
  Context& context() const { return *context_; }
  cl_mem_flags flags() const { return request_.flags; }
  const std::vector<cl_mem_properties>& properties() const { return request_.properties; }
  Memory* parent() const { return parent_.get(); }
  size_t offset() const { return parent_ ? data_ - parent_->data_ : 0; }
  /// The host's copy.
  uint8_t* data() const { return data_; }
  size_t size() const { return size_; }

  /// Whether a device has a copy of its own. Shared virtual memory never moves.
  bool migrates() const { return root_->residency_.has_value(); }
  // See Residency.
  uintptr_t address_in(DeviceMemory* memory) const;
  void acquire(DeviceMemory* memory, size_t first, size_t end, Intent intent) const;
  size_t bytes_missing(DeviceMemory* memory, size_t first, size_t end) const {
    const size_t start = data_ - root_->data_;
    return migrates() ? root_->residency_->bytes_missing(memory, start + first, start + end) : 0;
  }

  void add_mapping(const Mapping& mapping);
  /// Empty if nothing is mapped there.
  std::optional<Mapping> remove_mapping(const void* address);
  size_t mapping_count() const;

  void on_destruction(std::function<void()> callback) { destructor_callbacks_.add(std::move(callback)); }

 private:
  Ref<Context> context_;
  Ref<Memory> parent_;
  DestructorCallbacks destructor_callbacks_;  ///< Before those of the parent and the context.
  MemoryRequest request_;
  HostBlock allocation_;
  uint8_t* data_;
  size_t size_;
  Memory* root_ = this;
  std::optional<Residency> residency_;  ///< Of a root.

  mutable std::mutex mutex_;
  /// By their offsets, and then by how many bytes they may write.
  std::multimap<std::pair<size_t, size_t>, Mapping> mappings_;
};

}  // namespace weft
