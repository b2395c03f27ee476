#include "opencl/extensions/extension.h"

namespace weft {

Extension float_atomics_extension() {
  const auto info = [](const DeviceProperties&, cl_device_info name, InfoReply reply) {
    const bool is_wide =
        name == cl::device_single_fp_atomic_capabilities || name == cl::device_double_fp_atomic_capabilities;
    return answer_if<cl_bitfield>(is_wide, reply,
                                  cl::global_fp_atomic_add | cl::global_fp_atomic_min_max |
                                      cl::local_fp_atomic_add | cl::local_fp_atomic_min_max) ||
           answer_if<cl_bitfield>(name == cl::device_half_fp_atomic_capabilities, reply, 0);
  };
  return {.name = "cl_ext_float_atomics", .is_of_language = true, .device_info = info};
}

}  // namespace weft
