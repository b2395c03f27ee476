// What commands do, as data that any device can carry out.
#pragma once

#include <array>
#include <functional>
#include <memory>

#include "runtime/memory.h"

namespace weft {

class Executable;
class Variant;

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

struct Launch {
  std::shared_ptr<Executable> executable;
  Variant* variant = nullptr;  ///< Belongs to the executable. Null if there is no work-item.
  NDRange range;
  Bytes arguments;
  size_t local_bytes = 0;
  bool uses_printf = false;
  std::vector<Ref<Memory>> memory;  ///< What the arguments point into.
};

/// Where a task had best run.
enum class Placement : uint8_t {
  at_once,       ///< It takes less time than waking another thread would.
  any_thread,    ///< On a thread that waits for it, or else the queue's.
  queue_thread,  ///< It needs more stack than one of the application's threads may have.
};

/// An operation that a device has prepared. It fails by throwing.
struct Task {
  std::function<void()> run;  ///< Empty if there is nothing to do.
  Placement placement = Placement::at_once;
};

}  // namespace weft
