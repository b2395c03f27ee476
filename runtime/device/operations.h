// The operations that commands perform, as data that any device accepts, and the tasks that devices make of
// them.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory>

#include "protocol/signature.h"
#include "runtime/device/stream.h"
#include "runtime/memory/memory.h"

namespace weft {

class Executable;
class Variant;
struct ChildQueue;

using Size3 = std::array<size_t, 3>;

inline size_t product(const Size3& size) { return size[0] * size[1] * size[2]; }

/// Where a rectangular region starts, and how far apart its rows and slices are.
struct Location {
  Ref<Memory> memory;    ///< Null if the region is at a plain host pointer.
  uintptr_t offset = 0;  ///< In bytes into `memory`, or the host address if that is null.
  size_t row_pitch = 0;
  size_t slice_pitch = 0;

  uint8_t* host_address() const {
    return memory ? memory->data() + offset : reinterpret_cast<uint8_t*>(offset);
  }
  /// The region's address for a device with this memory. Null stands for the host's.
  uintptr_t address_in(DeviceMemory* device) const {
    return (memory ? memory->address_in(device) : 0) + offset;
  }
  /// True if a region of this size has no gaps between its rows or slices.
  bool is_dense(const Size3& size) const {
    return (size[1] == 1 || row_pitch == size[0]) && (size[2] == 1 || slice_pitch == size[0] * size[1]);
  }
};

inline Location host_location(const void* address, size_t row_pitch = 0, size_t slice_pitch = 0) {
  return {{}, reinterpret_cast<uintptr_t>(address), row_pitch, slice_pitch};
}

/// Any read, write or copy of a buffer, an image or shared virtual memory.
struct Copy {
  Location from;
  Location to;
  Size3 size;  ///< Bytes, rows and slices.
};

struct Fill {
  Location to;
  Size3 size;  ///< Bytes, rows and slices. A row holds whole patterns.
  Bytes pattern;
};

/// A hint to move managed memory now, and not page by page as it is accessed.
struct Prefetch {
  std::vector<std::pair<const void*, size_t>> ranges = {};  ///< Addresses and sizes, in any kind of memory.
  bool to_host = false;  ///< Otherwise it goes to the device that runs the command.
};

/// The sizes of a launch. Unused dimensions have sizes of 1.
struct NDRange {
  cl_uint dimensions = 1;
  Size3 offset{};
  Size3 global{1, 1, 1};
  Size3 local{1, 1, 1};
  bool is_padded = false;  ///< See Specialization::padded. All groups are then whole.

  bool is_uniform() const {
    return is_padded || (global[0] % local[0] == 0 && global[1] % local[1] == 0 && global[2] % local[2] == 0);
  }
};

/// A command's access to bytes [first, end) of a memory object. It decides what must migrate before the
/// command runs.
struct MemoryAccess {
  Ref<Memory> memory;
  size_t first = 0;
  size_t end = 0;
  Intent intent = Intent::update;
  DeviceMemory* where = nullptr;  ///< The memory in which the command runs. Null for the host's.
};

/// An access to all the bytes from the first of a region to its last, gaps included.
inline MemoryAccess access_to_region(const Location& place, const Size3& size, Intent intent,
                                     DeviceMemory* where) {
  const size_t span =
      product(size) == 0 ? 0 : size[0] + (size[1] - 1) * place.row_pitch + (size[2] - 1) * place.slice_pitch;
  if (intent == Intent::overwrite && !place.is_dense(size)) intent = Intent::update;
  return {place.memory, place.offset, place.offset + span, intent, where};
}

struct TextureUse {
  const Memory* image;  ///< Owns the texture. The launch's accesses keep it alive.
  Texture* texture;
};

/// What a checked launch knows of a pointer or an image.
struct CheckedArgument {
  /// A local pointer has only a size. That of a raw pointer is unknown until the launch runs.
  Extent extent{.size = unknown_size};
  bool is_read_only = false;
};

/// A kernel launch whose arguments are bound and whose code is chosen.
struct Launch {
  std::shared_ptr<Executable> executable;
  Variant* variant = nullptr;  ///< Owned by `executable`. Null if the launch has no work-items.
  NDRange range;
  Bytes arguments;  ///< The argument block. KernelArgument gives each one's offset.
  size_t local_bytes = 0;
  const KernelSignature* kernel =
      nullptr;              ///< Owned by `executable`. Null for the kernel that initialises its variables.
  size_t printf_bytes = 0;  ///< The size of its printf buffer. Zero if it cannot print.
  std::vector<CheckedArgument> checked_arguments;  ///< Empty unless the variant is checked.
  std::vector<MemoryAccess> accesses;              ///< To the memory objects that the kernel can reach.
  std::vector<TextureUse> textures;
  bool is_recorded = false;  ///< It is in a command buffer, whose memory is acquired once for all commands.
  // These two are for a kernel that uses device-side enqueue.
  bool has_default_queue = false;
  ChildQueue* child_queue = nullptr;
};

/// Which threads may run a task.
enum class Placement : uint8_t {
  in_enqueue,   ///< Even the enqueueing one: the work has a small bound, and waits for nothing.
  any_thread,   ///< One that waits for the task, or else one of the thread pool's.
  pool_thread,  ///< Only the pool's, since an application's thread may have too little stack.
};

/// Copying this many bytes takes about as long as handing the copy to another thread.
inline constexpr size_t quick_copy_bytes = 128 << 10;

/// Puts work into one of a device's streams.
using Issue = std::function<void(Stream&)>;

/// An operation that a device has prepared to run. It reports failure by throwing. At most one of `run` and
/// `issue` is set, and a task with neither does nothing.
struct Task {
  std::function<void()> run;  ///< Does the work on the host.
  Placement placement = Placement::in_enqueue;
  bool may_block = false;  ///< `run` may wait for the host or another queue. See thread_pool::MayBlock.
  Issue issue = nullptr;
  bool can_be_captured = false;  ///< `issue` neither blocks nor touches the host's memory.
  std::vector<MemoryAccess> accesses = {};
  /// The program of a launch, and null for any other task. Once a launch is in a stream, only this and the
  /// memory in `accesses` must stay alive.
  const Executable* code = nullptr;
  // These three are only for the trace.
  const KernelSignature* kernel = nullptr;
  const Variant* variant = nullptr;
  uint64_t amount = 0;  ///< The number of work-items or of bytes.

  bool has_memory_of(const Task& other) const {
    return std::ranges::equal(accesses, other.accesses, {}, &MemoryAccess::memory, &MemoryAccess::memory);
  }
  /// True if this is a launch, and the other task keeps alive all that it uses once it is in a stream.
  bool is_covered_by(const Task& other) const {
    return code != nullptr && code == other.code && has_memory_of(other);
  }

  /// True if the task may run inside the enqueue call: it is short, and little of its memory must migrate
  /// first.
  bool fits_in_enqueue() const {
    if (placement != Placement::in_enqueue) return false;
    uint64_t bytes = 0;
    for (const MemoryAccess& access : accesses)
      if (access.intent != Intent::overwrite)
        bytes += access.memory->bytes_missing(access.where, access.first, access.end);
    return bytes <= quick_copy_bytes;
  }

  /// Migrates the memory that the task accesses to where the task runs.
  void acquire_memory() const {
    for (const MemoryAccess& access : accesses)
      access.memory->acquire(access.where, access.first, access.end, access.intent);
  }
};

}  // namespace weft
