// A context and a queue on one device, with helpers for what most tests do:
//
//     const auto data = buffer_of<int>({1, 2, 3});
//     run(kernel_of("kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }"), {{3}}, data);
//     EXPECT_THAT(read<int>(data), ElementsAre(2, 4, 6));
//
// A call that fails unexpectedly throws CallFailed, with the driver's error message.
#pragma once

#include <type_traits>

#include "harness/handles.h"

namespace weft::test {

/// An NDRange. `{{64}}` lets the driver choose the local size, and `{{64, 8}, {16, 2}}` specifies it.
struct Range {
  std::vector<size_t> global;
  std::vector<size_t> local = {};
  std::vector<size_t> offset = {};
};

// For set_arguments: the size of a local-memory argument, and an SVM pointer.
struct LocalBytes {
  size_t size;
};
struct SvmPointer {
  const void* pointer;
};

struct BuildResult {
  cl_int status;
  std::string log;
  Program program;
};

using WaitList = std::vector<cl_event>;

class Session {
 public:
  explicit Session(cl_device_id device = weft_devices().front());

  cl_device_id device() const { return device_; }
  cl_context context() const { return context_; }
  cl_command_queue queue() const { return queue_; }
  Queue new_queue(cl_command_queue_properties properties = 0) const;
  /// Returns the last error message that the driver passed to the context's callback.
  std::string last_reason() const;
  /// Returns last_reason(), and clears it.
  std::string take_reason() const;

  Program program_of(const std::string& source) const;
  BuildResult try_build(const std::string& source, const std::string& options = "") const;
  Program build(const std::string& source, const std::string& options = "") const;
  std::string build_log(cl_program program) const;
  static std::vector<unsigned char> binary_of(cl_program program);
  Program build_binary(const std::vector<unsigned char>& binary) const;
  static Kernel kernel(cl_program program, const std::string& name);
  /// Builds a source that has exactly one kernel, and returns that kernel.
  Kernel kernel_of(const std::string& source, const std::string& options = "") const;

  Memory buffer_of_bytes(const void* bytes, size_t size) const;
  template <class T = int>
  Memory buffer_of(const std::vector<T>& items) const {
    return buffer_of_bytes(items.data(), items.size() * sizeof(T));
  }
  /// Returns a buffer of `count` zeros.
  template <class T>
  Memory buffer(size_t count) const {
    return buffer_of(std::vector<T>(count));
  }

  template <class T>
  std::vector<T> read(cl_mem buffer) const {
    std::vector<T> items(info<size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE) / sizeof(T));
    check_wait(read_async(buffer, items));
    return items;
  }
  template <class T>
  Event read_async(cl_mem buffer, std::vector<T>& items, const WaitList& waits = {}) const {
    return read_bytes_async(buffer, items.data(), items.size() * sizeof(T), waits);
  }

  /// Writes `items` to the buffer with a blocking write, starting at element `first`.
  template <class T>
  void write(cl_mem buffer, const std::vector<T>& items, size_t first = 0) const {
    explain(clEnqueueWriteBuffer(queue_, buffer, CL_TRUE, first * sizeof(T), items.size() * sizeof(T),
                                 items.data(), 0, nullptr, nullptr),
            "clEnqueueWriteBuffer");
  }

  /// Sets the kernel's arguments in order. Each is a Memory, a Sampler, a Queue, a LocalBytes, an SvmPointer,
  /// or a value to pass as bytes.
  template <class... Arguments>
  void set_arguments([[maybe_unused]] cl_kernel kernel, const Arguments&... arguments) const {
    [[maybe_unused]] cl_uint index = 0;
    (explain(set_argument(kernel, index++, arguments), "clSetKernelArg"), ...);
  }
  Event launch(cl_kernel kernel, const Range& range, const WaitList& waits = {}) const;
  /// Launches the kernel and waits. Returns the error code if the enqueue fails, otherwise the event's final
  /// status.
  cl_int try_run(cl_kernel kernel, const Range& range) const;
  /// Sets the arguments, launches the kernel and waits. Throws if any step fails.
  template <class... Arguments>
  void run(cl_kernel kernel, const Range& range, const Arguments&... arguments) const {
    set_arguments(kernel, arguments...);
    explain(try_run(kernel, range), "running a kernel");
  }

  Event user_event() const;
  static void complete(cl_event user_event);
  static void fail(cl_event user_event);
  /// Waits for the event, and returns its final status.
  static cl_int wait(cl_event event);

  /// Like check(), but adds last_reason() to the exception's message.
  void explain(cl_int status, const std::string& what) const;

 private:
  struct Reasons;

  template <class T>
  static cl_int set_argument(cl_kernel kernel, cl_uint index, const T& value) {
    if constexpr (std::is_same_v<T, LocalBytes>)
      return clSetKernelArg(kernel, index, value.size, nullptr);
    else if constexpr (std::is_same_v<T, SvmPointer>)
      return clSetKernelArgSVMPointer(kernel, index, value.pointer);
    else if constexpr (std::is_same_v<T, Memory> || std::is_same_v<T, Sampler> || std::is_same_v<T, Queue>)
      return clSetKernelArg(kernel, index, sizeof value.get(), value.address());
    else
      return clSetKernelArg(kernel, index, sizeof value, &value);
  }

  cl_int enqueue(cl_kernel kernel, const Range& range, const WaitList& waits, Event& event) const;
  Event read_bytes_async(cl_mem buffer, void* bytes, size_t size, const WaitList& waits) const;
  void check_wait(cl_event event) const;

  cl_device_id device_;
  Reasons* reasons_;  ///< Freed with the context, which may outlive the session.
  Context context_;
  Queue queue_;
};

}  // namespace weft::test
