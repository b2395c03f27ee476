// How a checked kernel reports a fault to the runtime.
#pragma once

#include "abi/common.h"

WEFT_ABI_BEGIN

/// There is one for each launch. The runtime sets `argument_sizes`, and zeroes the rest.
struct CheckRecord {
  uint64_t argument_sizes;  ///< The address of an array with the size in bytes of each argument's buffer.
  uint64_t has_fault;       ///< The first work-item that fails a check sets this, and fills in the rest.
  uint64_t global_id[3];
  uint64_t site;  ///< An index into NativeCode::check_sites.
  // The remaining fields describe an out-of-bounds access. They are zero for a divergent barrier.
  uint64_t object;  ///< An index into NativeCode::checked_objects.
  uint64_t object_bytes;
  int64_t offset;
  uint64_t bytes;
};
WEFT_ABI_SIZE(CheckRecord, 80);

#ifdef __cplusplus

/// Stands for the size of an object whose bounds are not known.
inline constexpr uint64_t unknown_size = UINT64_MAX;

/// A checked kernel counts the work-items that reach each barrier in this many bytes, at the end of local
/// memory.
inline constexpr size_t barrier_counter_bytes = 4;

#endif

WEFT_ABI_END
