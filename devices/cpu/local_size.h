#pragma once

#include "runtime/device/device.h"

namespace weft {

/// See Device::choose_local_size. It prefers long rows of whole gangs, and enough groups for all threads.
Size3 choose_cpu_local_size(const KernelSignature& kernel, const NDRange& range, size_t threads);

}  // namespace weft
