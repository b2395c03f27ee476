#include <atomic>
#include <numeric>
#include <thread>

#include "fixture.h"

namespace weft::test {
namespace {

class Queues : public Api {
 protected:
  /// Enqueues a non-blocking write of one int. `value` must stay alive until the command ends.
  static Event write(cl_command_queue queue, cl_mem buffer, size_t index, const int& value,
                     const WaitList& waits = {}) {
    Event event;
    check(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, index * sizeof value, sizeof value, &value,
                               waits.size(), waits.empty() ? nullptr : waits.data(), event.out()));
    return event;
  }

  cl_int status_with(std::vector<cl_queue_properties> properties) const {
    return status_of(clCreateCommandQueueWithProperties, context(), device(), properties.data());
  }

  static void CL_CALLBACK count_one(cl_mem, void* count) { ++*static_cast<std::atomic<int>*>(count); }

  static constexpr int one = 1, two = 2, three = 3;
};
WEFT_ON_EVERY_DEVICE(Queues);

TEST_P(Queues, QueriesReturnTheirProperties) {
  const Queue made = new_queue(CL_QUEUE_PROFILING_ENABLE);
  EXPECT_EQ(info<cl_context>(clGetCommandQueueInfo, made, CL_QUEUE_CONTEXT), context());
  EXPECT_EQ(info<cl_device_id>(clGetCommandQueueInfo, made, CL_QUEUE_DEVICE), device());
  EXPECT_EQ(info<cl_uint>(clGetCommandQueueInfo, made, CL_QUEUE_REFERENCE_COUNT), 1U);
  EXPECT_EQ(info<cl_bitfield>(clGetCommandQueueInfo, made, CL_QUEUE_PROPERTIES), CL_QUEUE_PROFILING_ENABLE);
  EXPECT_THAT(info_list<cl_queue_properties>(clGetCommandQueueInfo, made, CL_QUEUE_PROPERTIES_ARRAY),
              ElementsAre(CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0));
  const Queue old_style(create(clCreateCommandQueue, context(), device(), CL_QUEUE_PROFILING_ENABLE));
  EXPECT_THAT(info_list<cl_queue_properties>(clGetCommandQueueInfo, old_style, CL_QUEUE_PROPERTIES_ARRAY),
              IsEmpty());
  EXPECT_REFUSED(clGetCommandQueueInfo(made, CL_QUEUE_SIZE, 0, nullptr, nullptr), CL_INVALID_COMMAND_QUEUE);
}

TEST_P(Queues, RefuseBadProperties) {
  EXPECT_REFUSED(status_with({unknown_query, 0, 0}), CL_INVALID_VALUE);
  EXPECT_REFUSED(status_with({CL_QUEUE_PROPERTIES, 1 << 20, 0}), CL_INVALID_VALUE);
  EXPECT_REFUSED(status_with({CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE, 0}), CL_INVALID_VALUE);
}

TEST_P(Queues, InOrderQueuesWaitBehindABlockedCommand) {
  const Memory data = buffer<int>(1);
  const Kernel kernel = append_digit();
  const Event gate = user_event();
  set_arguments(kernel, data, 1);
  launch(kernel, {{1}}, {gate});
  Event last;
  for (int digit = 2; digit <= 5; ++digit) {
    set_arguments(kernel, data, digit);
    last = launch(kernel, {{1}});
  }
  check(clFlush(queue()));
  EXPECT_GT(status_now(last), CL_RUNNING);
  complete(gate);
  EXPECT_THAT(read<int>(data), ElementsAre(12345));
}

TEST_P(Queues, LaunchesWithoutEventsRunInOrderAndRetainTheirBuffers) {
  const Memory sum = buffer<int>(1);
  const size_t items = 1;
  int expected = 0;
  std::atomic<int> destroyed = 0;
  for (int round = 1; round <= 3; ++round) {
    const Kernel kernel =
        kernel_of("kernel void k(global int* x, global int* y) { *x = *x % 1009 * 3 + *y; }");
    for (int i = 0; i < 30; ++i) {
      const Memory term = buffer_of({i});
      check(clSetMemObjectDestructorCallback(term, count_one, &destroyed));
      set_arguments(kernel, sum, term);
      for (int repeat = 0; repeat < round; ++repeat, expected = expected % 1009 * 3 + i)
        check(clEnqueueNDRangeKernel(queue(), kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
    }
  }
  check(clFinish(queue()));
  EXPECT_EQ(destroyed, 90);
  EXPECT_THAT(read<int>(sum), ElementsAre(expected));
}

TEST_P(Queues, OutOfOrderQueuesRunReadyCommandsAndHonourWaitLists) {
  const Queue unordered = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const Memory data = buffer<int>(2);
  const Event gate = user_event();
  const Event blocked = write(unordered, data, 0, one, {gate});
  write(unordered, data, 0, two, {blocked});
  EXPECT_EQ(wait(write(unordered, data, 1, three)), CL_COMPLETE);
  EXPECT_THAT(read<int>(data), ElementsAre(0, 3));
  complete(gate);
  check(clFinish(unordered));
  EXPECT_THAT(read<int>(data), ElementsAre(2, 3));
}

TEST_P(Queues, ProfilingAppliesToTheCommandsEnqueuedWhileItIsOn) {
  const Memory data = buffer<int>(1);
  cl_command_queue_properties previous = 7;
  const Event before = write(queue(), data, 0, one);
  check(clSetCommandQueueProperty(queue(), CL_QUEUE_PROFILING_ENABLE, CL_TRUE, &previous));
  EXPECT_EQ(previous, 0U);
  EXPECT_EQ(info<cl_bitfield>(clGetCommandQueueInfo, queue(), CL_QUEUE_PROPERTIES),
            CL_QUEUE_PROFILING_ENABLE);
  const Event during = write(queue(), data, 0, two);
  check(clSetCommandQueueProperty(queue(), CL_QUEUE_PROFILING_ENABLE, CL_FALSE, &previous));
  EXPECT_EQ(previous, CL_QUEUE_PROFILING_ENABLE);
  const Event after = write(queue(), data, 0, three);
  check(clFinish(queue()));
  EXPECT_GT(info<cl_ulong>(clGetEventProfilingInfo, during, CL_PROFILING_COMMAND_END), 0U);
  for (const Event* untimed : {&before, &after})
    EXPECT_REFUSED(clGetEventProfilingInfo(*untimed, CL_PROFILING_COMMAND_END, 0, nullptr, nullptr),
                   CL_PROFILING_INFO_NOT_AVAILABLE);
  EXPECT_REFUSED(clSetCommandQueueProperty(queue(), CL_QUEUE_ON_DEVICE, CL_TRUE, nullptr), CL_INVALID_VALUE);
}

TEST_P(Queues, TheExecutionOrderChangesOnceEarlierCommandsHaveEnded) {
  const auto set_unordered = [&](cl_bool enable) {
    check(clSetCommandQueueProperty(queue(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, enable, nullptr));
  };
  const Memory data = buffer<int>(2);
  set_unordered(CL_TRUE);
  const Event gate = user_event();
  const Event blocked = write(queue(), data, 0, one, {gate});
  EXPECT_EQ(wait(write(queue(), data, 1, two)), CL_COMPLETE);
  std::thread opener([&] { complete(gate); });
  set_unordered(CL_FALSE);
  EXPECT_EQ(status_now(blocked), CL_COMPLETE);
  opener.join();

  const Event second_gate = user_event();
  write(queue(), data, 1, one, {second_gate});
  write(queue(), data, 1, three);
  complete(second_gate);
  EXPECT_THAT(read<int>(data), ElementsAre(1, 3));
}

TEST_P(Queues, AMarkerWaitsForEarlierCommandsButOnlyABarrierBlocksLaterOnes) {
  const Queue unordered = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const Memory data = buffer<int>(2);
  const Event gate = user_event();
  write(unordered, data, 0, one, {gate});
  Event marker;
  check(clEnqueueMarkerWithWaitList(unordered, 0, nullptr, marker.out()));
  EXPECT_EQ(wait(write(unordered, data, 1, two)), CL_COMPLETE);
  EXPECT_GT(status_now(marker), CL_COMPLETE);

  check(clEnqueueBarrierWithWaitList(unordered, 0, nullptr, nullptr));
  const Event held = write(unordered, data, 0, three);
  check(clFlush(unordered));
  EXPECT_GT(status_now(held), CL_RUNNING);
  complete(gate);
  EXPECT_EQ(wait(held), CL_COMPLETE);
  EXPECT_EQ(wait(marker), CL_COMPLETE);
  EXPECT_THAT(read<int>(data), ElementsAre(3, 2));
}

TEST_P(Queues, ABarrierWithAListWaitsOnlyForThatList) {
  const Queue unordered = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const Memory data = buffer<int>(2);
  const Event unlisted = user_event();
  const Event listed = user_event();
  write(unordered, data, 0, one, {unlisted});
  check(clEnqueueBarrierWithWaitList(unordered, 1, listed.address(), nullptr));
  const Event later = write(unordered, data, 1, two);
  EXPECT_GT(status_now(later), CL_RUNNING);
  complete(listed);
  EXPECT_EQ(wait(later), CL_COMPLETE);
  complete(unlisted);
  check(clFinish(unordered));
}

TEST_P(Queues, OpenCl11MarkersBarriersAndWaitsWork) {
  const Queue unordered = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const Event gate = user_event();
  Event marker;
  check(clEnqueueWaitForEvents(unordered, 1, gate.address()));
  check(clEnqueueBarrier(unordered));
  check(clEnqueueMarker(unordered, marker.out()));
  EXPECT_GT(status_now(marker), CL_COMPLETE);
  complete(gate);
  EXPECT_EQ(wait(marker), CL_COMPLETE);
  EXPECT_REFUSED(clEnqueueMarker(unordered, nullptr), CL_INVALID_VALUE);
  EXPECT_REFUSED(clEnqueueWaitForEvents(unordered, 0, nullptr), CL_INVALID_VALUE);
}

TEST_P(Queues, CommandsRunWithoutAWaitAfterTheirObjectsAreReleased) {
  const Event gate = user_event();
  std::vector<int> host(1 << 20);
  Event done;
  {
    const Queue short_lived = new_queue();
    const Memory data = buffer<int>(host.size());
    const Kernel kernel = append_digit();
    set_arguments(kernel, data, 7);
    const size_t count = host.size();
    check(
        clEnqueueNDRangeKernel(short_lived, kernel, 1, nullptr, &count, nullptr, 1, gate.address(), nullptr));
    check(clEnqueueReadBuffer(short_lived, data, CL_FALSE, 0, count * sizeof(int), host.data(), 0, nullptr,
                              done.out()));
  }
  complete(gate);
  ASSERT_TRUE(eventually([&] { return status_now(done) == CL_COMPLETE; }));
  EXPECT_EQ(std::ranges::count(host, 7), std::ssize(host));
}

TEST_P(Queues, ACommandRunsAndEndsAfterThoseOfOtherQueuesThatItWaitsFor) {
  constexpr size_t count = 1 << 18, length = 600;
  const std::array queues = {new_queue(), new_queue(), new_queue()};
  const std::array buffers = {buffer<int>(count), buffer<int>(count)};
  constexpr size_t bytes = count * sizeof(int);
  const Memory log = buffer<int>(length);
  std::vector<int> turns(length);
  std::iota(turns.begin(), turns.end(), 0);
  std::vector<Event> events(2 * length);
  // Each turn fills a large buffer in one queue, and copies the last element in another.
  for (size_t turn = 0; turn < length; ++turn) {
    const Memory& data = buffers[turn % 2];
    check(clEnqueueFillBuffer(queues[turn % 3], data, &turns[turn], sizeof(int), 0, bytes, turn > 0 ? 1 : 0,
                              turn > 0 ? events[2 * turn - 1].address() : nullptr, events[2 * turn].out()));
    check(clEnqueueCopyBuffer(queues[(turn + 2) % 3], data, log, bytes - sizeof(int), turn * sizeof(int),
                              sizeof(int), 1, events[2 * turn].address(), events[2 * turn + 1].out()));
    if (turn % 50 != 49) continue;
    ASSERT_EQ(wait(events[2 * turn + 1]), CL_COMPLETE);
    for (size_t i = 2 * turn; i > 2 * turn - 98; --i) ASSERT_EQ(status_now(events[i]), CL_COMPLETE) << i;
  }
  EXPECT_EQ(read<int>(log), turns);
}

TEST_P(Queues, ALongChainAcrossTwoQueuesKeepsItsOrder) {
  constexpr int length = 20'000;
  const std::array queues = {new_queue(), new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
  const Kernel kernel = kernel_of("kernel void k(global int* x, int turn) { if (*x == turn) ++*x; }");
  const Memory count = buffer<int>(1);
  const Event gate = user_event();
  Event last = gate;
  for (int turn = 0; turn < length; ++turn) {
    set_arguments(kernel, count, turn);
    Event next;
    check(clEnqueueTask(queues[turn % 2], kernel, 1, last.address(), next.out()));
    last = next;
  }
  complete(gate);
  EXPECT_EQ(wait(last), CL_COMPLETE);
  EXPECT_THAT(read<int>(count), ElementsAre(length));
}

}  // namespace
}  // namespace weft::test
