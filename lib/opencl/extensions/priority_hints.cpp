#include "opencl/extensions/extension.h"

namespace weft {

/// A queue keeps the hint among its properties, and runs like any other.
Extension priority_hints_extension() {
  const auto take = [](cl_queue_properties name, cl_queue_properties value) {
    if (name != CL_QUEUE_PRIORITY_KHR) return false;
    require(value == CL_QUEUE_PRIORITY_HIGH_KHR || value == CL_QUEUE_PRIORITY_MED_KHR ||
                value == CL_QUEUE_PRIORITY_LOW_KHR,
            CL_INVALID_VALUE, "a queue's priority is high, medium or low");
    return true;
  };
  return {.name = "cl_khr_priority_hints", .queue_property = take};
}

}  // namespace weft
