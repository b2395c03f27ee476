// What OffloadDevice needs from a vendor's API. Any function here may throw an Error.
#pragma once

#include "offload/launch_timer.h"
#include "runtime/device/device.h"

namespace weft {

/// One side of a copy: the first byte of a rectangular region, in the device's memory or in the host's.
struct Endpoint {
  uintptr_t address = 0;
  bool is_host_memory = false;
  size_t row_pitch = 0;
  size_t slice_pitch = 0;

  static Endpoint on_host(const void* address) { return {reinterpret_cast<uintptr_t>(address), true}; }
};

/// The blocks of threads that run a record's work-groups.
struct Grid {
  std::array<uint64_t, 3> blocks{};
  size_t local_bytes = 0;  ///< Of one block.
};

/// A stream, with the commands that every transfer and launch is built from. Each only issues its work.
class CommandStream : public Stream {
 public:
  /// The streams that an offload device's tasks are given are always of this class.
  static CommandStream& from(Stream& stream) { return static_cast<CommandStream&>(stream); }

  /// Host memory must stay valid until the stream has passed the copy.
  virtual void copy_row(const Endpoint& to, const Endpoint& from, size_t bytes) = 0;
  /// Row pitches are from one row to AcceleratorLimits::row_pitch, and slice pitches are whole rows.
  virtual void copy_rectangle(const Endpoint& to, const Endpoint& from, const Size3& size) = 0;
  virtual void fill_bytes(uintptr_t to, uint8_t value, size_t count) = 0;
  /// `to` is a multiple of 4.
  virtual void fill_words(uintptr_t to, uint32_t value, size_t count) = 0;
  /// Runs the work-groups that the record describes. It copies the record and the launch's arguments, which
  /// may be gone when the kernel starts.
  virtual void dispatch(const Launch& launch, const LaunchRecord& record, const Grid& grid) = 0;
  /// Only for an accelerator with managed memory.
  virtual void prefetch(const void* /*address*/, size_t /*bytes*/, bool /*to_host*/) {}

  /// True while Accelerator::capture records the commands. The stream can then make no markers.
  virtual bool is_capturing() const { return false; }
};

/// A loaded variant of a kernel, with what the vendor's compiler says about its resources.
struct AcceleratorKernel : LoadedKernel {
  size_t max_group_items = 0;  ///< As its use of registers allows.
  size_t max_local_bytes = 0;
  size_t private_bytes = 0;  ///< Of one work-item.
  mutable LaunchTimer timer;
};

struct AcceleratorLimits {
  std::array<uint64_t, 3> groups{};  ///< The most work-groups of one dispatch, in each dimension.
  size_t row_pitch = 0;              ///< The largest that copy_rectangle accepts.
  size_t inline_bytes = 0;  ///< copy_row takes this much from pageable memory without waiting for the device.
  uint64_t private_bytes = 0;  ///< Of one work-item.
  /// The device reserves private memory for this many work-items, out of its global memory.
  uint64_t resident_items = 1;
};

/// What an accelerator knows of a host address.
enum class HostMemory : uint8_t { pageable, pinned, managed };

/// A device with its own memory, which works through streams of commands.
class Accelerator {
 public:
  virtual ~Accelerator() = default;

  // See Device.
  virtual bool is_available() const { return true; }
  virtual void start() {}

  virtual AcceleratorLimits limits() const = 0;
  virtual std::unique_ptr<AcceleratorKernel> load(const NativeCode& code) = 0;

  /// Device memory, aligned to memory_alignment. Empty if there is not enough.
  virtual std::optional<uintptr_t> allocate(size_t size) = 0;
  virtual void free(uintptr_t address) noexcept = 0;
  /// See DeviceMemory::allocate_pinned.
  virtual std::unique_ptr<DeviceMemory::Block> allocate_pinned(size_t size) = 0;
  // See DeviceMemory.
  virtual bool shares_addresses() const { return true; }
  virtual bool has_own_address_space() const { return false; }
  virtual std::unique_ptr<DeviceMemory::Block> allocate_mapped(size_t /*size*/) { return nullptr; }
  /// The device memory that managed allocations could use now. Zero if it cannot manage memory.
  virtual uint64_t room_for_managed() { return 0; }
  /// Like `allocate`, for DeviceMemory::allocate_managed.
  virtual std::optional<uintptr_t> allocate_managed(size_t /*size*/) { return std::nullopt; }
  virtual HostMemory kind_of(const void* address) = 0;
  /// See DeviceMemory::create_texture.
  virtual std::unique_ptr<Texture> create_texture(const ImageDescriptor&, uintptr_t /*descriptor*/,
                                                  Texture::Shape) {
    return nullptr;
  }
  // See DeviceMemory::import and Device::create_semaphore.
  virtual std::unique_ptr<ImportedBlock> import(int /*descriptor*/, size_t /*size*/) { return nullptr; }
  virtual std::unique_ptr<ExternalSemaphore> create_semaphore(Feature, bool /*is_exported*/) {
    return nullptr;
  }

  virtual std::unique_ptr<CommandStream> open_stream() = 0;
  /// A stream for copies outside any queue, which several threads may use at once.
  virtual CommandStream& transfer_stream() = 0;
  /// See Device::capture.
  virtual Issue capture(const Issue& issue) { return issue; }
};

}  // namespace weft
