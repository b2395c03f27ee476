#include "opencl/extensions/extension.h"

namespace weft {

Extension subgroups_extension() {
  return {.name = "cl_khr_subgroups", .functions = {{"clGetKernelSubGroupInfoKHR", clGetKernelSubGroupInfo}}};
}

}  // namespace weft
