// What the runtime and the compiler agree on for NVIDIA's GPUs.
//
// A kernel there takes two parameters by value: the LaunchRecord, and the argument block unless it is empty.
// Its local memory is CUDA's dynamic shared memory.
#pragma once

#include "protocol/native_code.h"

namespace weft {

inline constexpr uint32_t warp_size = 32;
inline constexpr uint32_t gpu_work_group_size = 1024;
/// CUDA takes 4096 bytes, which must also hold the record and the padding between arguments.
inline constexpr size_t gpu_parameter_bytes = 2048;
/// What the compiler may take of a group's local memory for itself.
inline constexpr size_t gpu_reserved_local_bytes = 1024;

/// The newest target that a GPU and its driver take. The driver compiles it for later GPUs too. Its features
/// are the architecture and the version of PTX, such as "sm_90" and "ptx78".
///
/// `capability` is 90 for compute capability 9.0, and `cuda_release` 12040 for CUDA 12.4.
std::optional<Target> gpu_target(int capability, int cuda_release);

}  // namespace weft
