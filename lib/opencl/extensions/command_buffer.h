// What cl_khr_command_buffer shares with cl_khr_command_buffer_mutable_dispatch.
#pragma once

#include "opencl/extensions/extension.h"

namespace weft {

inline constexpr cl_bitfield mutable_dispatch_fields =
    cl::mutable_dispatch_global_offset | cl::mutable_dispatch_global_size | cl::mutable_dispatch_local_size |
    cl::mutable_dispatch_arguments | cl::mutable_dispatch_exec_info;

}  // namespace weft
