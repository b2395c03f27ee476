#include "opencl/extensions/extension.h"

namespace weft {

Extension suggested_local_work_size_extension() {
  return {.name = "cl_khr_suggested_local_work_size",
          .functions = {{"clGetKernelSuggestedLocalWorkSizeKHR", clGetKernelSuggestedLocalWorkSize}}};
}

}  // namespace weft
