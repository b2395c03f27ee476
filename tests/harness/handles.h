// Wrappers for OpenCL's handles, error codes and clGet*Info queries, for use in tests.
#pragma once

#include <CL/cl.h>
#include <CL/cl_ext.h>

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace weft::test {

/// Thrown when an OpenCL call fails unexpectedly. GoogleTest reports it as a failure of the test.
struct CallFailed : std::runtime_error {
  CallFailed(cl_int code, const std::string& what);
  cl_int code;
};

/// Throws CallFailed unless `status` is CL_SUCCESS. `what` names the call in the message.
void check(cl_int status, const std::string& what = "an OpenCL call");

/// Owns one reference to an OpenCL object, and converts implicitly to its handle.
template <class Handle, auto Retain, auto Release>
class Owned {
 public:
  Owned() = default;
  explicit Owned(Handle handle) : handle_(handle) {}
  Owned(const Owned& other) : handle_(other.handle_) {
    if (handle_) Retain(handle_);
  }
  Owned(Owned&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Owned& operator=(Owned other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Owned() {
    if (handle_) Release(handle_);
  }

  operator Handle() const { return handle_; }
  Handle get() const { return handle_; }
  /// Returns the handle's address, for calls that take an array of handles.
  const Handle* address() const { return &handle_; }
  /// Releases the current object, and returns the handle's address for use as an output parameter.
  Handle* out() {
    *this = Owned();
    return &handle_;
  }

 private:
  Handle handle_ = nullptr;
};

using Context = Owned<cl_context, clRetainContext, clReleaseContext>;
using Queue = Owned<cl_command_queue, clRetainCommandQueue, clReleaseCommandQueue>;
using Memory = Owned<cl_mem, clRetainMemObject, clReleaseMemObject>;
using Sampler = Owned<cl_sampler, clRetainSampler, clReleaseSampler>;
using Program = Owned<cl_program, clRetainProgram, clReleaseProgram>;
using Kernel = Owned<cl_kernel, clRetainKernel, clReleaseKernel>;
using Event = Owned<cl_event, clRetainEvent, clReleaseEvent>;

/// Calls a function whose last parameter is `errcode_ret`, and returns its result. Throws if it fails.
///
///     Memory buffer(create(clCreateBuffer, context(), CL_MEM_READ_WRITE, 16, nullptr));
template <class Function, class... Arguments>
auto create(Function function, Arguments&&... arguments) {
  cl_int status = CL_SUCCESS;
  const auto result = function(std::forward<Arguments>(arguments)..., &status);
  check(status, "a call that creates an OpenCL object");
  return result;
}

/// Calls a function whose last parameter is `errcode_ret`, and returns the error code. Use it for a call that
/// should fail: the result is discarded.
template <class Function, class... Arguments>
cl_int status_of(Function function, Arguments&&... arguments) {
  cl_int status = CL_SUCCESS;
  function(std::forward<Arguments>(arguments)..., &status);
  return status;
}

/// Returns the array that a clGet*Info function gives: `info_list<size_t>(clGetDeviceInfo, device, NAME)`.
template <class T, class Function, class... Arguments>
std::vector<T> info_list(Function function, const Arguments&... arguments) {
  size_t size = 0;
  check(function(arguments..., 0, nullptr, &size), "a clGet*Info call for the result's size");
  std::vector<T> items(size / sizeof(T));
  if (size > 0) check(function(arguments..., size, items.data(), nullptr), "a clGet*Info call");
  return items;
}

/// Returns the single value that a clGet*Info function gives. Throws unless its size is sizeof(T).
template <class T, class Function, class... Arguments>
T info(Function function, const Arguments&... arguments) {
  T value{};
  size_t size = 0;
  check(function(arguments..., sizeof value, &value, &size), "a clGet*Info call");
  if (size != sizeof value) throw std::runtime_error("a clGet*Info call returned a value of the wrong size");
  return value;
}

/// Returns the string that a clGet*Info function gives. Throws unless it ends in a NUL.
template <class Function, class... Arguments>
std::string info_text(Function function, const Arguments&... arguments) {
  const std::vector<char> text = info_list<char>(function, arguments...);
  if (text.empty() || text.back() != '\0')
    throw std::runtime_error("a clGet*Info call returned a string with no terminating NUL");
  return text.data();
}

/// Returns the platform named "Weft". Throws if the ICD loader did not find it.
cl_platform_id weft_platform();
std::vector<cl_device_id> weft_devices(cl_device_type type = CL_DEVICE_TYPE_ALL);

}  // namespace weft::test
