#pragma once

#include "cuda/gpu_memory.h"

namespace weft {

// Each has a memory object on at least one side.
Task prepare_gpu_copy(const Copy& copy, Gpu& gpu, GpuMemory& memory, Staging& staging);
Task prepare_gpu_fill(const Fill& fill, Gpu& gpu, GpuMemory& memory);

}  // namespace weft
