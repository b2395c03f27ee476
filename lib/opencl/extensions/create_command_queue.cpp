#include "opencl/extensions/extension.h"

namespace weft {

Extension create_command_queue_extension() {
  return {.name = "cl_khr_create_command_queue",
          .functions = {{"clCreateCommandQueueWithPropertiesKHR", clCreateCommandQueueWithProperties}}};
}

}  // namespace weft
