#include "opencl/extensions/extension.h"

namespace weft {

/// The extension's queries have the same values as OpenCL 2.1's, so they need no hook.
Extension il_program_extension() {
  return {.name = "cl_khr_il_program", .functions = {{"clCreateProgramWithILKHR", clCreateProgramWithIL}}};
}

}  // namespace weft
