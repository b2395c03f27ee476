#include "opencl/extensions/extension.h"

namespace weft {

Extension kernel_clock_extension() {
  const auto info = [](const Device& device, cl_device_info name, InfoReply reply) {
    return answer_if<cl_bitfield>(
        name == cl::device_kernel_clock_capabilities, reply,
        cl::kernel_clock_scope_work_group | cl::kernel_clock_scope_sub_group |
            (device.has(Feature::device_clock) ? cl::kernel_clock_scope_device : 0));
  };
  return {
      .name = "cl_khr_kernel_clock", .is_offered = if_device_has<Feature::kernel_clock>, .device_info = info};
}

}  // namespace weft
