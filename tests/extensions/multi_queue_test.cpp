// Tests cl_khr_command_buffer_multi_device, with two queues for each device of the platform.
#include <random>

#include "command_buffers.h"

namespace weft::test::recording {
namespace {

class SeveralQueues : public testing::Test {
 protected:
  SeveralQueues() {
    constexpr cl_queue_properties profiled[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    for (size_t i = 0; i < 2 * devices_.size(); ++i)
      queues_.push_back(owned_.emplace_back(
          create(clCreateCommandQueueWithProperties, context_, devices_[i / 2], profiled)));
    commands_ = create(create_buffer, queues_.size(), queues_.data(), nullptr);
  }
  void TearDown() override { release(commands_); }

  std::vector<cl_device_id> devices_ = weft_devices();
  Context context_{create(clCreateContext, nullptr, devices_.size(), devices_.data(), nullptr, nullptr)};
  std::vector<Queue> owned_;
  std::vector<cl_command_queue> queues_;
  Handle commands_;
};

/// Each command waits for just those that have touched its cells.
TEST_F(SeveralQueues, RandomCopiesGiveWhatTheyWouldInOrder) {
  constexpr size_t cells = 12;
  std::mt19937 random(1);
  std::vector<int> expected = counting(cells);
  const Memory data(
      create(clCreateBuffer, context_, CL_MEM_COPY_HOST_PTR, cells * sizeof(int), expected.data()));
  std::vector<cl_uint> last_use(cells);
  std::vector<std::function<void()>> model;
  for (int value = 100; value < 300; ++value) {
    const size_t to = random() % cells;
    const size_t from = random() % 4 == 0 ? to : random() % cells;
    std::vector<cl_uint> waits{last_use[to], last_use[from]};
    std::erase(waits, 0);
    const cl_uint* list = waits.empty() ? nullptr : waits.data();
    cl_command_queue queue = queues_[random() % queues_.size()];
    check(from == to ? record_fill(commands_, queue, nullptr, data, &value, 4, 4 * to, 4, waits.size(), list,
                                   &last_use[to], nullptr)
                     : record_copy(commands_, queue, nullptr, data, data, 4 * from, 4 * to, 4, waits.size(),
                                   list, &last_use[to], nullptr));
    last_use[from] = last_use[to];
    model.emplace_back([=, &expected] { expected[to] = from == to ? value : expected[from]; });
  }
  check(finalize(commands_));
  for (int round = 0; round < 5; ++round) {
    Event event;
    check(replay(0, nullptr, commands_, 0, nullptr, event.out()));
    for (const auto& step : model) step();
    std::vector<int> found(cells);
    check(clEnqueueReadBuffer(queues_.back(), data, CL_TRUE, 0, cells * sizeof(int), found.data(), 1,
                              event.address(), nullptr));
    ASSERT_EQ(found, expected);
  }
}

TEST_F(SeveralQueues, TheEventCoversEveryQueue) {
  check(finalize(commands_));
  const Event gate(create(clCreateUserEvent, context_));
  check(clEnqueueMarkerWithWaitList(queues_.back(), 1, gate.address(), nullptr));
  Event event;
  check(replay(queues_.size(), queues_.data(), commands_, 0, nullptr, event.out()));
  EXPECT_GT(status_now(event), CL_COMPLETE);
  Session::complete(gate);
  EXPECT_EQ(Session::wait(event), CL_COMPLETE);
  EXPECT_EQ(info<cl_command_queue>(clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE), nullptr);
  EXPECT_EQ(info<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START),
            info<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_SUBMIT));
}

TEST_F(SeveralQueues, RefuseOtherQueues) {
  constexpr Recorder<> record_barrier{"clCommandBarrierWithWaitListKHR"};
  const Queue other(create(clCreateCommandQueueWithProperties, context_, devices_[0], nullptr));
  for (cl_command_queue queue : {cl_command_queue{}, other.get()})
    EXPECT_EQ(record_barrier(commands_, queue, nullptr, 0, nullptr, nullptr, nullptr),
              CL_INVALID_COMMAND_QUEUE);
  check(finalize(commands_));
  EXPECT_EQ(replay(1, queues_.data(), commands_, 0, nullptr, nullptr), CL_INVALID_VALUE);
  const Session foreign;
  const std::array mixed{queues_[0], foreign.queue()};
  EXPECT_EQ(status_of(create_buffer, 2, mixed.data(), nullptr), CL_INVALID_CONTEXT);
}

}  // namespace
}  // namespace weft::test::recording
