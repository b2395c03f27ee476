// OpenCL's handles, status codes and queries, in a form that suits tests.
#pragma once

#include <CL/cl.h>
#include <CL/cl_ext.h>

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace weft::test {

/// A call failed that the test needed to succeed. GoogleTest reports it as the test's failure.
struct CallFailed : std::runtime_error {
  CallFailed(cl_int code, const std::string& what);
  cl_int code;
};

void check(cl_int status, const std::string& what = "an OpenCL call");

/// Holds one reference to an OpenCL object, and converts to its handle.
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
  /// For calls that take a list of one.
  const Handle* address() const { return &handle_; }
  /// For calls that return an object through a pointer.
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

/// Calls a function whose last parameter takes its status, and checks that status.
///
///     Memory buffer(create(clCreateBuffer, context(), CL_MEM_READ_WRITE, 16, nullptr));
template <class Function, class... Arguments>
auto create(Function function, Arguments&&... arguments) {
  cl_int status = CL_SUCCESS;
  const auto result = function(std::forward<Arguments>(arguments)..., &status);
  check(status, "creating an object");
  return result;
}

/// The status of such a call, for one that is meant to fail.
template <class Function, class... Arguments>
cl_int status_of(Function function, Arguments&&... arguments) {
  cl_int status = CL_SUCCESS;
  function(std::forward<Arguments>(arguments)..., &status);
  return status;
}

/// Asks a clGet*Info function for an array: `info_list<size_t>(clGetDeviceInfo, device, NAME)`.
template <class T, class Function, class... Arguments>
std::vector<T> info_list(Function function, const Arguments&... arguments) {
  size_t size = 0;
  check(function(arguments..., 0, nullptr, &size), "asking for a query's size");
  std::vector<T> items(size / sizeof(T));
  if (size > 0) check(function(arguments..., size, items.data(), nullptr), "a query");
  return items;
}

/// The same for one value, which must be exactly as large as T.
template <class T, class Function, class... Arguments>
T info(Function function, const Arguments&... arguments) {
  T value{};
  size_t size = 0;
  check(function(arguments..., sizeof value, &value, &size), "a query");
  if (size != sizeof value) throw std::runtime_error("a query's answer has the wrong size");
  return value;
}

/// The same for a string.
template <class Function, class... Arguments>
std::string info_text(Function function, const Arguments&... arguments) {
  const std::vector<char> text = info_list<char>(function, arguments...);
  if (text.empty() || text.back() != '\0') throw std::runtime_error("a query's string has no final NUL");
  return text.data();
}

/// The platform named "Weft". Throws if the loader did not find it.
cl_platform_id weft_platform();
std::vector<cl_device_id> weft_devices(cl_device_type type = CL_DEVICE_TYPE_ALL);

}  // namespace weft::test
