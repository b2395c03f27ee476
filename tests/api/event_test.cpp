#include <atomic>
#include <functional>

#include "fixture.h"

namespace weft::test {
namespace {

class Events : public Api {};
WEFT_ON_EVERY_DEVICE(Events);

using Callback = std::function<void(cl_int status)>;

/// Registers `callback` for the event's status `when`. `callback` must stay alive until it has been called.
void set_callback(cl_event event, cl_int when, Callback& callback) {
  check(clSetEventCallback(
      event, when,
      [](cl_event, cl_int status, void* data) CL_CALLBACK { (*static_cast<Callback*>(data))(status); },
      &callback));
}

cl_ulong time_of(cl_event event, cl_profiling_info name) {
  return info<cl_ulong>(clGetEventProfilingInfo, event, name);
}

TEST_P(Events, QueriesReturnTheirProperties) {
  const Event user = user_event();
  EXPECT_EQ(status_now(user), CL_SUBMITTED);
  EXPECT_EQ(info<cl_command_type>(clGetEventInfo, user, CL_EVENT_COMMAND_TYPE), CL_COMMAND_USER);
  EXPECT_EQ(info<cl_command_queue>(clGetEventInfo, user, CL_EVENT_COMMAND_QUEUE), nullptr);
  EXPECT_EQ(info<cl_context>(clGetEventInfo, user, CL_EVENT_CONTEXT), context());

  std::vector<int> host(1);
  const Event read = read_async(buffer<int>(1), host);
  EXPECT_EQ(wait(read), CL_COMPLETE);
  EXPECT_EQ(info<cl_command_type>(clGetEventInfo, read, CL_EVENT_COMMAND_TYPE), CL_COMMAND_READ_BUFFER);
  EXPECT_EQ(info<cl_command_queue>(clGetEventInfo, read, CL_EVENT_COMMAND_QUEUE), queue());
  EXPECT_EQ(info<cl_uint>(clGetEventInfo, read, CL_EVENT_REFERENCE_COUNT), 1U);
}

TEST_P(Events, RefuseBadArguments) {
  const Event user = user_event();
  Event marker;
  check(clEnqueueMarker(queue(), marker.out()));
  EXPECT_REFUSED(clSetUserEventStatus(marker, CL_COMPLETE), CL_INVALID_EVENT);
  EXPECT_REFUSED(clSetUserEventStatus(user, CL_RUNNING), CL_INVALID_VALUE);
  complete(user);
  EXPECT_REFUSED(clSetUserEventStatus(user, -1), CL_INVALID_OPERATION);
  EXPECT_EQ(status_now(user), CL_COMPLETE);
  EXPECT_REFUSED(clSetEventCallback(user, CL_COMPLETE, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_REFUSED(clSetEventCallback(
                     user, CL_QUEUED, [](cl_event, cl_int, void*) CL_CALLBACK {}, nullptr),
                 CL_INVALID_VALUE);
  EXPECT_REFUSED(clEnqueueMarkerWithWaitList(queue(), 1, nullptr, nullptr), CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_REFUSED(clEnqueueMarkerWithWaitList(queue(), 0, user.address(), nullptr),
                 CL_INVALID_EVENT_WAIT_LIST);
}

TEST_P(Events, AFailurePropagatesToDependantsAndTheQueueStillWorks) {
  const Event gate = user_event();
  const Memory data = buffer_of({1});
  const Kernel kernel = append_digit();
  set_arguments(kernel, data, 2);
  const Event first = launch(kernel, {{1}}, {gate});
  const Event second = launch(kernel, {{1}}, {first});
  fail(gate);
  EXPECT_EQ(clWaitForEvents(1, second.address()), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_LT(status_now(first), 0);
  EXPECT_LT(status_now(second), 0);

  int value = -1;
  EXPECT_REFUSED(
      clEnqueueReadBuffer(queue(), data, CL_TRUE, 0, sizeof value, &value, 1, gate.address(), nullptr),
      CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(value, -1);
  run(kernel, {{1}}, data, 3);
  EXPECT_THAT(read<int>(data), ElementsAre(13));
}

TEST_P(Events, AReadIsCancelledWhenOneDependencyFailsAsAnotherCompletes) {
  const Memory data = buffer_of({1, 2, 3, 4});
  for (int round = 0; round < 500; ++round) {
    const std::array gates = {user_event(), user_event()};
    std::vector<int> host(4, -1);
    const Event read = read_async(data, host, {gates[0], gates[1]});
    StartingLine start(2);
    const std::jthread failing([&] {
      start.arrive_and_wait();
      fail(gates[round % 2]);
    });
    const std::jthread completing([&] {
      start.arrive_and_wait();
      complete(gates[1 - round % 2]);
    });
    ASSERT_LT(wait(read), 0);
    ASSERT_THAT(host, Each(-1));
  }
}

TEST_P(Events, EachCallbackRunsOnceWithItsRegisteredStatus) {
  const Event gate = user_event();
  std::vector<int> host(4);
  const Event read = read_async(buffer<int>(4), host, {gate});
  std::array<std::atomic<int>, 3> calls{};
  Callback count = [&](cl_int status) { ++calls.at(status); };
  for (const cl_int status : {CL_SUBMITTED, CL_RUNNING, CL_COMPLETE}) set_callback(read, status, count);
  EXPECT_EQ(calls[CL_RUNNING] + calls[CL_COMPLETE], 0);
  complete(gate);
  EXPECT_TRUE(eventually([&] { return calls[0] == 1 && calls[1] == 1 && calls[2] == 1; }));

  for (const cl_int status : {CL_SUBMITTED, CL_RUNNING, CL_COMPLETE}) set_callback(read, status, count);
  EXPECT_TRUE(eventually([&] { return calls[0] == 2 && calls[1] == 2 && calls[2] == 2; }));
}

TEST_P(Events, ACallbackReceivesAFailureAfterTheEventIsReleased) {
  const Event gate = user_event();
  std::vector<int> host(4);
  std::atomic<cl_int> received = CL_QUEUED;
  Callback store_status = [&](cl_int status) { received = status; };
  set_callback(read_async(buffer<int>(4), host, {gate}), CL_COMPLETE, store_status);
  fail(gate);
  EXPECT_TRUE(eventually([&] { return received < 0; }));
}

TEST_P(Events, ACallbackMayEnqueueAndCompleteUserEvents) {
  const Memory data = buffer_of({1});
  const Kernel kernel = append_digit();
  set_arguments(kernel, data, 2);
  const Event gate = user_event();
  const Event called = user_event();
  Callback launch_again = [&, keep = called](cl_int) {
    launch(kernel, {{1}});
    complete(Event(keep));
  };
  set_callback(launch(kernel, {{1}}, {gate}), CL_COMPLETE, launch_again);
  complete(gate);
  EXPECT_EQ(wait(called), CL_COMPLETE);
  EXPECT_THAT(read<int>(data), ElementsAre(122));
}

TEST_P(Events, ALoopOfCallbacksThatEachEnqueueTheNextDoesNotGrowTheStack) {
  constexpr int rounds = 100'000;
  const Memory count = buffer<int>(1);
  const Kernel kernel = kernel_of("kernel void k(global int* count) { ++*count; }");
  set_arguments(kernel, count);
  std::atomic<int> left = rounds;
  const Event done = user_event();
  Callback next = [&](cl_int) {
    if (left-- == 0) return complete(done);
    set_callback(launch(kernel, {{1}}), CL_COMPLETE, next);
  };
  next(CL_COMPLETE);
  wait(done);
  finish();
  EXPECT_THAT(read<int>(count), ElementsAre(rounds));
}

TEST_P(Events, ProfilesAreInOrderOnTheDevicesClock) {
  const Queue timed = new_queue(CL_QUEUE_PROFILING_ENABLE);
  const Memory data = buffer<int>(1 << 16);
  const Kernel kernel = append_digit();
  set_arguments(kernel, data, 1);
  const auto now = [&] {
    cl_ulong device_time = 0, host_time = 0;
    check(clGetDeviceAndHostTimer(device(), &device_time, &host_time));
    return device_time;
  };

  std::vector<cl_ulong> times = {now()};
  const Event gate = user_event();
  const size_t count = 1 << 16;
  Event event;
  check(clEnqueueNDRangeKernel(timed, kernel, 1, nullptr, &count, nullptr, 1, gate.address(), event.out()));
  EXPECT_REFUSED(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 0, nullptr, nullptr),
                 CL_PROFILING_INFO_NOT_AVAILABLE);
  const cl_ulong opened = now();
  complete(gate);
  EXPECT_EQ(wait(event), CL_COMPLETE);
  for (const cl_profiling_info name :
       {CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_SUBMIT, CL_PROFILING_COMMAND_START,
        CL_PROFILING_COMMAND_END, CL_PROFILING_COMMAND_COMPLETE})
    times.push_back(time_of(event, name));
  times.push_back(now());
  EXPECT_TRUE(std::ranges::is_sorted(times)) << testing::PrintToString(times);
  EXPECT_LE(opened, time_of(event, CL_PROFILING_COMMAND_START));
  EXPECT_LT(time_of(event, CL_PROFILING_COMMAND_START), time_of(event, CL_PROFILING_COMMAND_END));
}

TEST_P(Events, HaveNoProfilingInfoUnlessTheQueueEnablesIt) {
  const Event user = user_event();
  complete(user);
  Event marker;
  check(clEnqueueMarker(queue(), marker.out()));
  finish();
  for (cl_event event : {user.get(), marker.get()}) {
    EXPECT_REFUSED(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 0, nullptr, nullptr),
                   CL_PROFILING_INFO_NOT_AVAILABLE);
  }
}

}  // namespace
}  // namespace weft::test
