// How a checked kernel calls the runtime's checker. protocol/checks.h lists the calls.
#pragma once

#include "abi/common.h"

WEFT_ABI_BEGIN

/// The memory that a pointer may access.
struct Extent {
  uint64_t start;
  uint64_t size;
  uint64_t is_settled;  ///< It is all initialised, and the launch cannot write it. Reads then need no call.
};
WEFT_ABI_SIZE(Extent, 24);

/// Each thread of a launch has its own.
struct CheckRecord {
  uint64_t hook;     ///< The address of a CheckHook.
  uint64_t extents;  ///< The address of an array with an Extent for each argument.
};
WEFT_ABI_SIZE(CheckRecord, 16);

#ifdef __cplusplus

/// `place` has the index of a CheckSite in its high half, and the linear local id in its low half.
using CheckHook = uint64_t (*)(CheckRecord* record, uint64_t place, uint64_t a, uint64_t b, uint64_t c,
                               uint64_t d);

/// Stands for the size of an object whose bounds are not known.
inline constexpr uint64_t unknown_size = UINT64_MAX;

/// A checked kernel counts the work-items that reach each barrier in this many bytes, at the end of local
/// memory.
inline constexpr size_t barrier_counter_bytes = 4;

#endif

WEFT_ABI_END
