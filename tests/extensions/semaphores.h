// Declarations for cl_khr_semaphore.
#pragma once

#include "fixture.h"

namespace weft::test::semaphores {

using Change = Offered<cl_int(cl_command_queue, cl_uint, const cl_semaphore_khr*, const cl_ulong*, cl_uint,
                              const cl_event*, cl_event*)>;

inline constexpr Offered<cl_semaphore_khr(cl_context, const cl_properties*, cl_int*)> create_semaphore{
    "clCreateSemaphoreWithPropertiesKHR"};
inline constexpr Offered<cl_int(cl_semaphore_khr, cl_uint, size_t, void*, size_t*)> get_info{
    "clGetSemaphoreInfoKHR"};
inline constexpr Change enqueue_wait{"clEnqueueWaitSemaphoresKHR"},
    enqueue_signal{"clEnqueueSignalSemaphoresKHR"};
inline constexpr cl_properties device_list = 0x2053;

/// For a destructor, so it does not throw if the function is missing.
inline cl_int count_reference(const char* name, cl_semaphore_khr semaphore) try {
  return Offered<cl_int(cl_semaphore_khr)>{name}(semaphore);
} catch (const std::exception&) {
  return CL_INVALID_OPERATION;
}
inline cl_int retain(cl_semaphore_khr semaphore) {
  return count_reference("clRetainSemaphoreKHR", semaphore);
}
inline cl_int release(cl_semaphore_khr semaphore) {
  return count_reference("clReleaseSemaphoreKHR", semaphore);
}
using Semaphore = Owned<cl_semaphore_khr, retain, release>;

/// The properties of a binary semaphore, followed by `more`.
inline std::vector<cl_properties> binary(std::vector<cl_properties> more = {}) {
  more.insert(more.begin(), {CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR});
  more.push_back(0);
  return more;
}

inline Event submit(const Change& change, cl_command_queue queue, const Semaphore& semaphore,
                    const WaitList& waits = {}) {
  Event event;
  check(change(queue, 1, semaphore.address(), nullptr, waits.size(), waits.empty() ? nullptr : waits.data(),
               event.out()),
        change.name);
  return event;
}

}  // namespace weft::test::semaphores
