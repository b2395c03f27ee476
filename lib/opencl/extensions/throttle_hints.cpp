#include "opencl/extensions/extension.h"

namespace weft {

/// A queue keeps the hint among its properties, and runs like any other.
Extension throttle_hints_extension() {
  const auto take = [](cl_queue_properties name, cl_queue_properties value) {
    if (name != CL_QUEUE_THROTTLE_KHR) return false;
    require(value == CL_QUEUE_THROTTLE_HIGH_KHR || value == CL_QUEUE_THROTTLE_MED_KHR ||
                value == CL_QUEUE_THROTTLE_LOW_KHR,
            CL_INVALID_VALUE, "a queue's throttle is high, medium or low");
    return true;
  };
  return {.name = "cl_khr_throttle_hints", .queue_property = take};
}

}  // namespace weft
