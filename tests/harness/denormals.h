#pragma once

#include "harness/handles.h"

namespace weft::test {

/// True if the device supports float denormals. Otherwise it may flush denormal arguments and results to
/// zero.
inline bool keeps_float_denormals(cl_device_id device) {
  return (info<cl_device_fp_config>(clGetDeviceInfo, device, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM) != 0;
}

}  // namespace weft::test
