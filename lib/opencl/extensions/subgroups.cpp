#include "opencl/extensions/extension.h"

namespace weft {

Extension subgroups_extension() {
  return {.name = "cl_khr_subgroups",
          .is_of_language = true,
          .functions = {{"clGetKernelSubGroupInfoKHR", clGetKernelSubGroupInfo}}};
}

}  // namespace weft
