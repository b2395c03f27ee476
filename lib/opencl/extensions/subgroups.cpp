#include "opencl/extensions/extension.h"

namespace weft {

Extension subgroups_extension() {
  return {
      .name = "cl_khr_subgroups",
      .is_offered = [](const Capabilities& device) { return device.has(Feature::independent_sub_groups); },
      .functions = {{"clGetKernelSubGroupInfoKHR", clGetKernelSubGroupInfo}}};
}

}  // namespace weft
