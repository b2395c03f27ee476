#pragma once

#include "cuda/gpu_memory.h"

namespace weft {

/// Throws if the launch needs more registers, local memory or private memory than it can have.
Task prepare_gpu_launch(Launch launch, Gpu& gpu, GpuMemory& memory, uint64_t private_bytes_per_item);

}  // namespace weft
