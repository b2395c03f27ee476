#pragma once

#include "opencl/api.h"

namespace weft {

const KernelArgument& checked_argument(const Kernel& kernel, cl_uint index);

}  // namespace weft
