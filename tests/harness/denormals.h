#pragma once

#include "harness/handles.h"

namespace weft::test {

/// If not, the device may take a float denormal for zero, among its arguments and its results.
inline bool keeps_float_denormals(cl_device_id device) {
  return (info<cl_device_fp_config>(clGetDeviceInfo, device, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM) != 0;
}

}  // namespace weft::test
