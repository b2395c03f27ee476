// What the runtime and the compiler agree on for NVIDIA's GPUs.
//
// A kernel there takes two parameters by value: the LaunchRecord, and the argument block unless it is empty.
// Its local memory is CUDA's dynamic shared memory.
#pragma once

#include <optional>

#include "target/target.h"

namespace weft::nvptx {

inline constexpr uint32_t warp_size = 32;
inline constexpr uint32_t work_group_size = 1024;
inline constexpr uint32_t registers_per_group = 64 << 10;
/// CUDA allows 4096 bytes, which must also hold the launch record and the padding between arguments.
inline constexpr size_t parameter_bytes = 2048;
/// The part of a work-group's shared memory that the compiler may use for itself.
inline constexpr size_t reserved_local_bytes = 1024;

/// The newest target that both a GPU and its driver accept. The driver compiles such PTX for later GPUs too.
/// The target's two features are the architecture and the PTX version, such as "sm_90" and "ptx78".
///
/// `capability` is 90 for compute capability 9.0, and `cuda_release` is 12040 for CUDA 12.4.
std::optional<Target> target_for(int capability, int cuda_release);
Target newest_target();

}  // namespace weft::nvptx
