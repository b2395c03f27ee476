#include "opencl/extensions/extension.h"

namespace weft {

Extension cxx_for_opencl_extension() {
  const auto info = [](const Device&, cl_device_info name, InfoReply reply) {
    // C++ for OpenCL 2021 is accepted too, but 2021 does not fit in the major field of a cl_version.
    return answer_if<cl_version>(name == CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT, reply,
                                 CL_MAKE_VERSION(1, 0, 0));
  };
  return {.name = "cl_ext_cxx_for_opencl", .device_info = info};
}

}  // namespace weft
