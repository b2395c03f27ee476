#include "opencl/extensions/extension.h"

namespace weft {

Extension integer_dot_product_extension() {
  const auto info = [](const Device&, cl_device_info name, InfoReply reply) {
    // No acceleration is reported: the built-ins are no faster than the same sums written out.
    const bool is_of_speed = name == CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR ||
                             name == CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR;
    return answer_if<cl_device_integer_dot_product_acceleration_properties_khr>(is_of_speed, reply, {}) ||
           answer_if<cl_bitfield>(name == CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR, reply,
                                  CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR |
                                      CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR);
  };
  return {.name = "cl_khr_integer_dot_product", .version = CL_MAKE_VERSION(2, 0, 0), .device_info = info};
}

}  // namespace weft
