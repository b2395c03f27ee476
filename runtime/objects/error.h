#pragma once

#include <CL/cl.h>
#include <CL/cl_ext.h>

#include <stdexcept>

#include "support/text.h"

namespace weft {

/// An OpenCL error code, with a reason for the log and the context's callback.
struct Error : std::runtime_error {
  Error(cl_int code, const std::string& reason) : runtime_error(reason), code(code) {}
  cl_int code;
};

template <class... Parts>
[[noreturn]] void fail(cl_int code, const Parts&... reason) {
  throw Error(code, concat(reason...));
}

template <class... Parts>
void require(bool condition, cl_int code, const Parts&... reason) {
  if (!condition) [[unlikely]]
    fail(code, reason...);
}

/// An exception, as an OpenCL error code and a reason.
struct Failure {
  cl_int code;
  const char* reason;  ///< Valid only while the exception is being handled.
};
/// Describes the exception that is being handled. Call it only inside a catch block.
Failure current_failure() noexcept;

void log_thrown_callback() noexcept;

/// Calls an application's callback from a place that cannot return an error. An exception from it is logged
/// and dropped.
template <class Callback>
void call_back(const Callback& callback) noexcept {
  try {
    callback();
  } catch (...) {
    log_thrown_callback();
  }
}

}  // namespace weft
