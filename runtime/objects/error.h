#pragma once

#include <CL/cl.h>
#include <CL/cl_ext.h>

#include <stdexcept>

#include "support/text.h"

namespace weft {

/// What an API call returns instead of CL_SUCCESS, and why.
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

/// In a handler: the status code and the reason that stand for whatever was thrown.
struct Failure {
  cl_int code;
  const char* reason;  ///< Lives as long as the exception.
};
Failure current_failure() noexcept;

void log_thrown_callback() noexcept;

/// Calls one of the application's callbacks where no error can be returned. If it throws, that is logged.
template <class Callback>
void call_back(const Callback& callback) noexcept {
  try {
    callback();
  } catch (...) {
    log_thrown_callback();
  }
}

}  // namespace weft
