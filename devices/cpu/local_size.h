#pragma once

#include "runtime/device/device.h"

namespace weft {

/// Implements Device::choose_local_size. It prefers groups that are wide in x, a multiple of the gang width,
/// and numerous enough for all threads.
Size3 choose_cpu_local_size(const NDRange& range, bool must_divide, size_t threads);

}  // namespace weft
