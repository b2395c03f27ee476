#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <iterator>
#include <sstream>
#include <thread>

#include "harness/eventually.h"
#include "harness/every_device.h"

namespace weft::test {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;
using testing::UnorderedElementsAre;

using Size3 = std::array<size_t, 3>;

/// A `param_name` that the specification does not define for any clGet*Info function.
constexpr cl_uint unknown_query = 0x7777;

/// Returns 0, 1, 2 and so on. The values wrap around if T is too narrow for them.
template <class T = int>
std::vector<T> counting(size_t count) {
  std::vector<T> items(count);
  for (size_t i = 0; i < count; ++i) items[i] = static_cast<T>(i);
  return items;
}

inline std::vector<std::string> words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

inline cl_int status_now(cl_event event) {
  return info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

/// A spin latch that releases all threads together. It replaces std::latch, which on MinGW can miss the last
/// thread's arrival.
class StartingLine {
 public:
  explicit StartingLine(int threads) : missing_(threads) {}

  void arrive_and_wait() {
    for (--missing_; missing_ != 0;) std::this_thread::yield();
  }

 private:
  std::atomic<int> missing_;
};

class Api : public EveryDevice {
 protected:
  template <class T>
  T device_info(cl_device_info name) const {
    return info<T>(clGetDeviceInfo, device(), name);
  }

  Memory new_buffer(cl_mem_flags flags, size_t size, void* host = nullptr) const {
    return Memory(create(clCreateBuffer, context(), flags, size, host));
  }

  static Memory sub_buffer(cl_mem parent, size_t origin, size_t size, cl_mem_flags flags = 0) {
    const cl_buffer_region region{origin, size};
    return Memory(create(clCreateSubBuffer, parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region));
  }

  /// Returns the alignment, in bytes, that the origin of a sub-buffer must have.
  size_t alignment() const { return device_info<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8; }

  /// Returns a kernel that computes `x[i] = x[i] * 10 + digit`, so that the result's digits show the order of
  /// the launches.
  Kernel append_digit() const {
    return kernel_of(
        "kernel void k(global int* x, int digit) { x += get_global_id(0); *x = *x * 10 + digit; }");
  }

  void finish() const { explain(clFinish(queue()), "clFinish"); }
};

}  // namespace weft::test

/// Expects `call` to return `code`, and to report a reason to the context's error callback.
#define EXPECT_REFUSED(call, code)                                          \
  do {                                                                      \
    take_reason();                                                          \
    EXPECT_EQ(call, code);                                                  \
    EXPECT_NE(take_reason(), "") << "no reason was reported for " << #call; \
  } while (false)
