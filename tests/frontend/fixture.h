#pragma once

#include "harness/every_device.h"

namespace weft::test {

class Frontend : public EveryDevice {
 protected:
  /// Runs the program's kernel `k`, whose argument points to one int that starts as 0. Returns the int's
  /// final value.
  int result_of(cl_program program) const {
    const Memory result = buffer<int>(1);
    run(kernel(program, "k"), {{1}}, result);
    return read<int>(result)[0];
  }

  static std::string kernel_storing(const std::string& expression) {
    return "kernel void k(global int* out) { *out = " + expression + "; }\n";
  }

  int value_of(const std::string& expression, const std::string& options = "") const {
    return result_of(build(kernel_storing(expression), options));
  }

  /// Expects the build to fail with `status`, and returns the build log.
  std::string failure_log(const std::string& source, const std::string& options = "",
                          cl_int status = CL_BUILD_PROGRAM_FAILURE) const {
    const BuildResult result = try_build(source, options);
    EXPECT_EQ(result.status, status);
    return result.log;
  }
};

}  // namespace weft::test
