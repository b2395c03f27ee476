// What commands do, as data that any device can carry out.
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

/// The first byte of a box of rows and slices.
struct Place {
  Ref<Memory> memory;    ///< None for the host's own memory.
  uintptr_t offset = 0;  ///< An address, in the host's own memory.
  size_t row_pitch = 0;
  size_t slice_pitch = 0;

  uint8_t* host_address() const {
    return memory ? memory->data() + offset : reinterpret_cast<uint8_t*>(offset);
  }
  /// The same in a device's own memory.
  uintptr_t address_in(DeviceMemory* device) const {
    return (memory ? memory->address_in(device) : 0) + offset;
  }
  /// Whether a box of this size has no gaps.
  bool is_dense(const Size3& size) const {
    return (size[1] == 1 || row_pitch == size[0]) && (size[2] == 1 || slice_pitch == size[0] * size[1]);
  }
};

inline Place host_place(const void* address, size_t row_pitch = 0, size_t slice_pitch = 0) {
  return {{}, reinterpret_cast<uintptr_t>(address), row_pitch, slice_pitch};
}

/// Every read, write and copy of a buffer, an image or shared virtual memory.
struct Copy {
  Place from;
  Place to;
  Size3 size;  ///< Bytes, rows and slices.
};

struct Fill {
  Place to;
  Size3 size;  ///< Bytes, rows and slices. A row holds whole patterns.
  Bytes pattern;
};

/// Unused dimensions have sizes of 1.
struct NDRange {
  cl_uint dimensions = 1;
  Size3 offset{};
  Size3 global{1, 1, 1};
  Size3 local{1, 1, 1};

  bool is_uniform() const {
    return global[0] % local[0] == 0 && global[1] % local[1] == 0 && global[2] % local[2] == 0;
  }
};

/// What a command does with bytes [first, end) of a memory object, and in whose memory.
struct Claim {
  Ref<Memory> memory;
  size_t first = 0;
  size_t end = 0;
  Intent intent = Intent::update;
  DeviceMemory* where = nullptr;  ///< Null for the host's.
};

/// On all the bytes from the first of a box to its last.
inline Claim claim_box(const Place& place, const Size3& size, Intent intent, DeviceMemory* where) {
  const size_t span =
      product(size) == 0 ? 0 : size[0] + (size[1] - 1) * place.row_pitch + (size[2] - 1) * place.slice_pitch;
  if (intent == Intent::overwrite && !place.is_dense(size)) intent = Intent::update;
  return {place.memory, place.offset, place.offset + span, intent, where};
}

struct Launch {
  std::shared_ptr<Executable> executable;
  Variant* variant = nullptr;  ///< Belongs to the executable. Null if there is no work-item.
  NDRange range;
  Bytes arguments;
  size_t local_bytes = 0;
  const KernelSignature* kernel = nullptr;  ///< Belongs to it too. Null for the initializer of its variables.
  size_t printf_bytes = 0;                  ///< The size of its printf buffer. Zero if it cannot print.
  std::vector<uint64_t> argument_sizes;     ///< For a CheckRecord. Empty unless the variant is checked.
  std::vector<Claim> claims;                ///< On what the arguments point into.
  // For a kernel that enqueues.
  bool has_default_queue = false;
  ChildQueue* child_queue = nullptr;
};

/// Where a task had best run.
enum class Placement : uint8_t {
  at_once,       ///< Its work has a small bound and it waits for nothing, so it may run inside an enqueue.
  any_thread,    ///< On a thread that waits for it, or else one of the pool's.
  queue_thread,  ///< It needs more stack than one of the application's threads may have.
};

/// Copying this much takes about as long as handing it to another thread.
inline constexpr size_t quick_copy_bytes = 128 << 10;

/// Puts work into one of a device's streams.
using Issue = std::function<void(Stream&)>;

/// An operation that a device has prepared. It fails by throwing. At most one of its functions is set.
struct Task {
  std::function<void()> run;  ///< Does the work on the host.
  Placement placement = Placement::at_once;
  bool may_block = false;  ///< `run` may wait for the host or another queue. See thread_pool::MayBlock.
  Issue issue = nullptr;
  bool can_be_captured = false;  ///< `issue` waits for nothing, and leaves the host's memory alone.
  std::vector<Claim> claims = {};
  /// Of a launch. Once that is in a stream, it needs nothing else but the memory of its claims.
  const Executable* code = nullptr;
  // For the trace.
  const KernelSignature* kernel = nullptr;
  uint64_t amount = 0;  ///< Of work-items or bytes.

  bool has_memory_of(const Task& other) const {
    return std::ranges::equal(claims, other.claims, {}, &Claim::memory, &Claim::memory);
  }
  /// True if this is a launch, and the other task keeps alive all that it uses once it is in a stream.
  bool is_covered_by(const Task& other) const {
    return code != nullptr && code == other.code && has_memory_of(other);
  }

  /// Whether it may run inside an enqueue, given what `acquire_memory` would have to copy first.
  bool is_quick() const {
    if (placement != Placement::at_once) return false;
    uint64_t bytes = 0;
    for (const Claim& claim : claims)
      if (claim.intent != Intent::overwrite)
        bytes += claim.memory->bytes_missing(claim.where, claim.first, claim.end);
    return bytes <= quick_copy_bytes;
  }

  /// Brings the memory that it uses to where it runs.
  void acquire_memory() const {
    for (const Claim& claim : claims)
      claim.memory->acquire(claim.where, claim.first, claim.end, claim.intent);
  }
};

}  // namespace weft
