// How checked code tells the runtime of a fault. These structs have one layout on every target.
#pragma once

#include <cstddef>
#include <cstdint>

namespace weft {

/// The size of an object whose bounds nobody knows.
inline constexpr uint64_t unknown_size = UINT64_MAX;

/// Checked code counts the work-items that reach each barrier in the last bytes of local memory.
inline constexpr size_t barrier_counter_bytes = 4;

/// One for each launch. It starts as zeros, but for `argument_sizes`.
struct CheckRecord {
  uint64_t argument_sizes;  ///< The address of 64 bits for each argument: how many bytes it points to.
  uint64_t has_fault;       ///< The first work-item to fail sets this, and fills in the rest.
  uint64_t global_id[3];
  uint64_t site;  ///< An index into NativeCode::check_sites.
  // The rest is of an access, and zeros for a barrier.
  uint64_t object;  ///< An index into NativeCode::checked_objects.
  uint64_t object_bytes;
  int64_t offset;
  uint64_t bytes;
};

}  // namespace weft
