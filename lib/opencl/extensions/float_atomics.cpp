#include "opencl/extensions/extension.h"

namespace weft {

Extension float_atomics_extension() {
  const auto info = [](const Device& device, cl_device_info name, InfoReply reply) {
    constexpr cl_bitfield add_min_max = cl::global_fp_atomic_add | cl::global_fp_atomic_min_max |
                                        cl::local_fp_atomic_add | cl::local_fp_atomic_min_max;
    return answer_if<cl_bitfield>(name == cl::device_single_fp_atomic_capabilities, reply, add_min_max) ||
           answer_if<cl_bitfield>(name == cl::device_double_fp_atomic_capabilities, reply,
                                  device.has(Feature::fp64) ? add_min_max : 0) ||
           answer_if<cl_bitfield>(name == cl::device_half_fp_atomic_capabilities, reply, 0);
  };
  return {.name = "cl_ext_float_atomics", .device_info = info};
}

}  // namespace weft
