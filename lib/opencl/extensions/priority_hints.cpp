#include "opencl/extensions/extension.h"

namespace weft {

/// The hint is validated and reported back, and does not affect scheduling.
Extension priority_hints_extension() {
  const auto take = [](cl_queue_properties name, cl_queue_properties value) {
    if (name != CL_QUEUE_PRIORITY_KHR) return false;
    require(value == CL_QUEUE_PRIORITY_HIGH_KHR || value == CL_QUEUE_PRIORITY_MED_KHR ||
                value == CL_QUEUE_PRIORITY_LOW_KHR,
            CL_INVALID_VALUE, "CL_QUEUE_PRIORITY_KHR must be one of the CL_QUEUE_PRIORITY_*_KHR values");
    return true;
  };
  return {.name = "cl_khr_priority_hints", .queue_property = take};
}

}  // namespace weft
