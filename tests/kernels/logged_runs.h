#pragma once

#include "harness/every_device.h"
#include "harness/programs.h"

namespace weft::test {

/// A fixture for tests that check in the driver's log that the CPU applied a transformation.
class LoggedRuns : public EveryDevice {
 protected:
  /// Like run(), but also appends the driver's log output to log_.
  template <class... Arguments>
  void run_logged(cl_kernel kernel, const Range& range, const Arguments&... arguments) {
    set_arguments(kernel, arguments...);
    testing::internal::CaptureStderr();
    const cl_int status = try_run(kernel, range);
    log_ += testing::internal::GetCapturedStderr();
    explain(status, "running a kernel");
  }

  /// Expects the log of the variants that were first used since the last call to satisfy `matcher`, if the
  /// device is a CPU with vectors.
  void expect_variants(const testing::Matcher<std::string>& matcher) {
    const std::string log = std::exchange(log_, {});
    if (is_gpu() || info<cl_uint>(clGetDeviceInfo, device(), CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) == 1)
      return;
    EXPECT_THAT(log, testing::HasSubstr("with: "));
    EXPECT_THAT(log, matcher);
  }

 private:
  std::string log_;
};

}  // namespace weft::test
