// The OpenCL calls behind `weft run`. Errors throw a Failure that includes the driver's reason.
#pragma once

#include "failure.h"
#include "icd/driver.h"
#include "run/arguments.h"

namespace weft::tool {

struct LaunchSizes {
  std::vector<size_t> global;
  std::vector<size_t> local;  ///< Empty lets the driver choose.
};

/// A context, queue and program on one device. They are never released, since the tool exits after one run.
class RunSession {
 public:
  RunSession(const Driver& driver, cl_device_id device);
  RunSession(const RunSession&) = delete;

  /// Builds a source or SPIR-V file, and prints the build log to stderr.
  ProgramSignature build(const std::string& file, const std::string& options);

  /// Runs a kernel `repeats` times from the same inputs, and reads the results back into `arguments`. Returns
  /// the fastest run's time in seconds.
  double run(const std::string& name, std::vector<RunArgument>& arguments, const LaunchSizes& sizes,
             unsigned repeats);

 private:
  void check(cl_int status, const std::string& what, Exit code = Exit::bad_input) const;
  cl_mem bind(cl_kernel kernel, cl_uint index, const RunArgument& argument);
  void transfer(cl_mem memory, RunArgument& argument, bool to_device);
  double launch(cl_kernel kernel, const LaunchSizes& sizes);

  const cl_icd_dispatch& api_;
  cl_device_id device_;
  std::string reason_;  ///< The last error message from the context's callback.
  cl_context context_ = nullptr;
  cl_command_queue queue_ = nullptr;
  cl_program program_ = nullptr;
};

}  // namespace weft::tool
