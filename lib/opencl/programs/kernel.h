#pragma once

#include "opencl/api.h"

namespace weft {

const KernelArgument& checked_argument(const Kernel& kernel, cl_uint index);
/// Throws unless the argument is a global or a constant pointer.
void check_pointer_argument(const Kernel& kernel, cl_uint index, cl_int invalid = CL_INVALID_ARG_VALUE);

// The bodies of clSetKernelArg, clSetKernelExecInfo and the checks of an ND-range, which command buffers use
// too.
void set_argument(Kernel& kernel, cl_uint index, size_t size, const void* value);
void set_exec_info(Kernel& kernel, cl_kernel_exec_info name, size_t size, const void* value);
NDRange read_range(cl_uint dimensions, const size_t* offset, const size_t* global, const size_t* local);

}  // namespace weft
