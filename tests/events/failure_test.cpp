// Tests how a command that fails during execution is reported to the application.
#include <atomic>

#include "../extensions/command_buffers.h"
#include "faults.h"

namespace weft::test {
namespace {

class FailedCommands : public FaultyLaunches {
 protected:
  void SetUp() override {
    if (!can_fault())
      GTEST_SKIP() << "a launch cannot be made to fail on this device without making the device unusable";
  }

  cl_int blocking_read() {
    return clEnqueueReadBuffer(queue(), data_, CL_TRUE, 0, sizeof value_, &value_, 0, nullptr, nullptr);
  }
  Event marker() const {
    Event event;
    check(clEnqueueMarker(queue(), event.out()));
    return event;
  }

  Memory data_ = buffer_of({7});
  int value_ = 0;
};
WEFT_ON_EVERY_DEVICE(FailedCommands);

TEST_P(FailedCommands, WithoutAnEventAreReportedOnceByTheNextFinish) {
  // A kernel's first launch and its later ones may run on different threads, so try several.
  for (int round = 0; round < 5; ++round) {
    EXPECT_EQ(enqueue_fault(queue()), CL_SUCCESS);
    EXPECT_EQ(clFinish(new_queue()), CL_SUCCESS);
    EXPECT_EQ(clFinish(queue()), CL_OUT_OF_RESOURCES);
    EXPECT_THAT(take_reason(), testing::AllOf(HasSubstr("clFinish"), HasSubstr("kernel")));
    EXPECT_EQ(clFinish(queue()), CL_SUCCESS);
  }
}

TEST_P(FailedCommands, WithoutAnEventAreReportedByAnyBlockingCall) {
  const Event earlier = marker();
  const std::function<cl_int()> calls[] = {
      [&] { return blocking_read(); },
      [&] { return clEnqueueWriteBuffer(queue(), data_, CL_TRUE, 0, 4, &value_, 0, nullptr, nullptr); },
      [&] {
        return status_of(clEnqueueMapBuffer, queue(), data_, CL_TRUE, CL_MAP_READ, 0, 4, 0, nullptr, nullptr);
      },
      [&] { return clWaitForEvents(1, marker().address()); }};
  for (const auto& call : calls) {
    check(clEnqueueFillBuffer(queue(), data_, &value_, 4, 0, 4, 0, nullptr, nullptr));
    check(enqueue_fault(queue()));
    EXPECT_EQ(wait(earlier), CL_COMPLETE);
    EXPECT_EQ(call(), CL_OUT_OF_RESOURCES);
    EXPECT_EQ(blocking_read(), CL_SUCCESS);
  }
  EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, data_, CL_MEM_MAP_COUNT), 0U);
}

TEST_P(FailedCommands, AreReportedByFinishIfTheirEventIsReleasedUnchecked) {
  const Event gate = user_event();
  check(enqueue_fault(queue(), {gate}, Event().out()));
  complete(gate);
  EXPECT_EQ(clFinish(queue()), CL_OUT_OF_RESOURCES);

  Event held;
  check(enqueue_fault(queue(), {}, held.out()));
  EXPECT_EQ(clFinish(queue()), CL_SUCCESS);
  held = {};
  EXPECT_EQ(clFinish(queue()), CL_OUT_OF_RESOURCES);
}

TEST_P(FailedCommands, AreNotReportedAgainAfterAWaitOrACallback) {
  Event event;
  check(enqueue_fault(queue(), {}, event.out()));
  EXPECT_EQ(clWaitForEvents(1, event.address()), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  check(enqueue_fault(queue(), {}, event.out()));
  std::atomic<cl_int> received = CL_QUEUED;
  const auto store_status = [](cl_event, cl_int status, void* to)
                                CL_CALLBACK { *static_cast<std::atomic<cl_int>*>(to) = status; };
  check(clSetEventCallback(event, CL_COMPLETE, store_status, &received));
  event = {};
  EXPECT_EQ(clFinish(queue()), CL_SUCCESS);
  EXPECT_EQ(received, CL_OUT_OF_RESOURCES);
}

TEST_P(FailedCommands, InACommandBufferAreReportedByTheNextFinish) {
  const recording::Handle commands = create(recording::create_buffer, 1, new_queue().address(), nullptr);
  const Kernel kernel = kernel_of("kernel void refused(global int* x) { x[get_global_size(0)] = 1; }");
  set_arguments(kernel, data_);
  const size_t items = 1;
  check(recording::record_launch(commands, nullptr, nullptr, kernel, 1, nullptr, &items, nullptr, 0, nullptr,
                                 nullptr, nullptr));
  check(recording::finalize(commands));
  cl_command_queue target = queue();
  EXPECT_EQ(recording::replay(1, &target, commands, 0, nullptr, nullptr), CL_SUCCESS);
  EXPECT_EQ(clFinish(queue()), CL_OUT_OF_RESOURCES);
  recording::release(commands);
}

}  // namespace
}  // namespace weft::test
