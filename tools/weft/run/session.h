// The OpenCL calls behind `weft run`. Failures throw a Failure with the driver's reason.
#pragma once

#include "failure.h"
#include "icd/driver.h"
#include "run/arguments.h"

namespace weft::tool {

struct LaunchSizes {
  std::vector<size_t> global;
  std::vector<size_t> local;  ///< Empty leaves it to the device.
};

/// Its objects last as long as the process.
class RunSession {
 public:
  RunSession(const Driver& driver, cl_device_id device);
  RunSession(const RunSession&) = delete;

  /// Passes on the compiler's log.
  ProgramSignature build(const std::string& file, const std::string& options);

  /// Runs a kernel several times, each from the arguments as they were given, and leaves its results in them.
  /// Returns the seconds of the fastest run.
  double run(const std::string& name, std::vector<RunArgument>& arguments, const LaunchSizes& sizes,
             unsigned repeats);

 private:
  void check(cl_int status, const std::string& what, Exit code = Exit::bad_input) const;
  cl_mem bind(cl_kernel kernel, cl_uint index, const RunArgument& argument);
  void transfer(cl_mem memory, RunArgument& argument, bool to_device);
  double launch(cl_kernel kernel, const LaunchSizes& sizes);

  const cl_icd_dispatch& api_;
  cl_device_id device_;
  std::string reason_;  ///< For the last call that failed.
  cl_context context_ = nullptr;
  cl_command_queue queue_ = nullptr;
  cl_program program_ = nullptr;
};

}  // namespace weft::tool
