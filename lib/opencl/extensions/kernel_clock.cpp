#include "opencl/extensions/extension.h"

namespace weft {

Extension kernel_clock_extension() {
  const auto info = [](const DeviceProperties& device, cl_device_info name, InfoReply reply) {
    if (name != cl::device_kernel_clock_capabilities) return false;
    const Language language = device.language();
    return answer_if<cl_bitfield>(
        language.has("cl_khr_kernel_clock"), reply,
        cl::kernel_clock_scope_work_group | cl::kernel_clock_scope_sub_group |
            (language.has("__opencl_c_kernel_clock_scope_device") ? cl::kernel_clock_scope_device : 0));
  };
  return {.name = "cl_khr_kernel_clock", .is_of_language = true, .device_info = info};
}

}  // namespace weft
