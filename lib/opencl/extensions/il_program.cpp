#include "opencl/extensions/extension.h"

namespace weft {

/// Its queries are those of OpenCL 2.1.
Extension il_program_extension() {
  return {.name = "cl_khr_il_program", .functions = {{"clCreateProgramWithILKHR", clCreateProgramWithIL}}};
}

}  // namespace weft
