#pragma once

#include "runtime/device/device.h"

namespace weft {

/// The application's local size if that fills warps, and otherwise one that does, with rows as long as can
/// be.
Size3 choose_gpu_local_size(const KernelSignature& kernel, const NDRange& range, const Device& gpu);

}  // namespace weft
