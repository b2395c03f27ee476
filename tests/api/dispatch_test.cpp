// Calls the ICD dispatch table directly. The ICD loader would crash on some invalid handles before they
// reached the driver.
#include <CL/cl_icd.h>

#include <cstring>

#include "fixture.h"

namespace weft::test {
namespace {

class Dispatch : public Api {};
WEFT_ON_EVERY_DEVICE(Dispatch);

const cl_icd_dispatch& table_of(const void* handle) {
  return **static_cast<const cl_icd_dispatch* const*>(handle);
}

TEST_P(Dispatch, EverySlotIsFilled) {
  std::array<void*, sizeof(cl_icd_dispatch) / sizeof(void*)> slots{};
  std::memcpy(slots.data(), &table_of(weft_platform()), sizeof slots);
  EXPECT_THAT(slots, Each(testing::NotNull()));
}

TEST_P(Dispatch, OpenGlSharingIsRefused) {
  const cl_icd_dispatch& api = table_of(context());
  EXPECT_EQ(status_of(api.clCreateFromGLBuffer, context(), 0, 1), CL_INVALID_CONTEXT);
  EXPECT_EQ(api.clEnqueueAcquireGLObjects(queue(), 0, nullptr, 0, nullptr, nullptr), CL_INVALID_CONTEXT);
}

TEST_P(Dispatch, NullGarbageReleasedAndMistypedHandlesAreInvalid) {
  const cl_icd_dispatch& api = table_of(weft_platform());
  const auto expect_invalid = [&]<class Handle>(cl_int(CL_API_CALL * function)(Handle), cl_int code,
                                                void* wrong) {
    EXPECT_EQ(function(static_cast<Handle>(wrong)), code) << wrong;
  };
  std::array<const void*, 8> look_alike{&api};
  void* released = buffer<int>(1).get();
  for (void* wrong : {static_cast<void*>(nullptr), reinterpret_cast<void*>(8), released,
                      static_cast<void*>(look_alike.data()), static_cast<void*>(weft_platform())}) {
    for (auto function : {api.clRetainDevice, api.clReleaseDevice})
      expect_invalid(function, CL_INVALID_DEVICE, wrong);
    for (auto function : {api.clRetainContext, api.clReleaseContext})
      expect_invalid(function, CL_INVALID_CONTEXT, wrong);
    for (auto function : {api.clRetainCommandQueue, api.clReleaseCommandQueue, api.clFlush, api.clFinish})
      expect_invalid(function, CL_INVALID_COMMAND_QUEUE, wrong);
    for (auto function : {api.clRetainMemObject, api.clReleaseMemObject})
      expect_invalid(function, CL_INVALID_MEM_OBJECT, wrong);
    for (auto function : {api.clRetainSampler, api.clReleaseSampler})
      expect_invalid(function, CL_INVALID_SAMPLER, wrong);
    for (auto function : {api.clRetainProgram, api.clReleaseProgram})
      expect_invalid(function, CL_INVALID_PROGRAM, wrong);
    for (auto function : {api.clRetainKernel, api.clReleaseKernel})
      expect_invalid(function, CL_INVALID_KERNEL, wrong);
    for (auto function : {api.clRetainEvent, api.clReleaseEvent})
      expect_invalid(function, CL_INVALID_EVENT, wrong);
  }
}

TEST_P(Dispatch, AnInvalidHandleIsReportedToTheContextOfAValidOne) {
  auto* wild_memory = reinterpret_cast<cl_mem>(8);
  auto* wild_event = reinterpret_cast<cl_event>(8);
  int value = 0;
  EXPECT_REFUSED(clEnqueueReadBuffer(queue(), wild_memory, CL_TRUE, 0, 4, &value, 0, nullptr, nullptr),
                 CL_INVALID_MEM_OBJECT);
  EXPECT_REFUSED(clEnqueueBarrierWithWaitList(queue(), 1, &wild_event, nullptr), CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_REFUSED(try_run(reinterpret_cast<cl_kernel>(queue()), {{1}}), CL_INVALID_KERNEL);
  EXPECT_REFUSED(
      status_of(clCreateCommandQueueWithProperties, context(), reinterpret_cast<cl_device_id>(8), nullptr),
      CL_INVALID_DEVICE);
}

TEST_P(Dispatch, AnExtraReleaseCannotFreeAnObjectInUse) {
  cl_mem parent = create(clCreateBuffer, context(), CL_MEM_COPY_HOST_PTR, 16, counting(4).data());
  const Memory part = sub_buffer(parent, 0, 8);
  check(clReleaseMemObject(parent));
  EXPECT_EQ(clReleaseMemObject(parent), CL_INVALID_MEM_OBJECT);
  EXPECT_THAT(read<int>(part), ElementsAre(0, 1));
}

}  // namespace
}  // namespace weft::test
