// Tests that command buffers are replayed as CUDA graphs. These tests need the fake CUDA driver.
#include <future>

#include "../extensions/command_buffers.h"
#include "fake_driver.h"

namespace weft::test::recording {
namespace {

class Graphs : public CommandBuffers {
 protected:
  /// Records a kernel launch and two copies, and replays them five times. Returns the number of CUDA graph
  /// launches.
  int64_t graph_launches_in_five_replays() {
    const int64_t before = fake_count("graph launches");
    const Memory data = buffer_of({1, 2, 3});
    record(kernel_of("kernel void k() {}"), 1);
    check(record_copy(commands_, nullptr, nullptr, data, data, 4, 8, 4, 0, nullptr, nullptr, nullptr));
    check(record_copy(commands_, nullptr, nullptr, data, data, 0, 4, 4, 0, nullptr, nullptr, nullptr));
    check(finalize(commands_));
    for (int i = 0; i < 5; ++i) {
      write(data, std::vector{10 * i});
      check(enqueue());
    }
    EXPECT_THAT(read<int>(data), ElementsAre(40, 40, 30));
    return fake_count("graph launches") - before;
  }
};
WEFT_ON_EVERY_DEVICE(Graphs);

TEST_P(Graphs, AreUsedForEveryReplayButTheFirst) { EXPECT_EQ(graph_launches_in_five_replays(), 4); }

TEST_P(Graphs, AreLaunchedByOneThreadAtATime) {
  const Kernel kernel = kernel_of("kernel void k() {}");
  record(kernel, 1);
  record(kernel, 1);
  check(finalize(commands_));
  const auto count_failures = [&] {
    const Queue own = new_queue();
    int failures = 0;
    for (int i = 0; i < 5000; ++i) {
      Event done;
      check(replay(1, own.address(), commands_, 0, nullptr, done.out()));
      failures += wait(done) != CL_COMPLETE ? 1 : 0;
    }
    return failures;
  };
  std::array<std::future<int>, 4> threads;
  for (std::future<int>& thread : threads) thread = std::async(std::launch::async, count_failures);
  for (std::future<int>& thread : threads) EXPECT_EQ(thread.get(), 0);
}

TEST_P(Graphs, IndirectAccessMigratesAllocationsMadeAfterRecording) {
  constexpr Offered<void*(cl_context, cl_device_id, Properties, size_t, cl_uint, cl_int*)> allocate{
      "clDeviceMemAllocINTEL"};
  constexpr Offered<cl_int(cl_command_queue, cl_bool, void*, const void*, size_t, cl_uint, const cl_event*,
                           cl_event*)>
      copy{"clEnqueueMemcpyINTEL"};
  constexpr Offered<cl_int(cl_context, void*)> deallocate{"clMemBlockingFreeINTEL"};
  const Library driver = Library::open_system("libcuda.so.1").value();
  const auto peek = reinterpret_cast<int (*)(uint64_t)>(driver.symbol("fake_peek"));

  const std::array devices{weft_devices(CL_DEVICE_TYPE_CPU).front(), device()};
  const Context both(create(clCreateContext, nullptr, 2, devices.data(), nullptr, nullptr));
  const Queue cpu(create(clCreateCommandQueueWithProperties, both, devices[0], nullptr));
  const Queue gpu(create(clCreateCommandQueueWithProperties, both, devices[1], nullptr));
  const char* source = "kernel void k() {}";
  const Program program(create(clCreateProgramWithSource, both, 1, &source, nullptr));
  check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  const Kernel indirect = kernel(program, "k");
  const cl_bool yes = CL_TRUE;
  check(clSetKernelExecInfo(indirect, CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL, sizeof yes, &yes));
  release(std::exchange(commands_, create(create_buffer, 1, gpu.address(), nullptr)));
  record(indirect, 1);
  record(indirect, 1);
  check(finalize(commands_));

  for (int value = 1; value <= 4; ++value) {
    void* item = create(allocate, both, device(), nullptr, sizeof value, 0);
    check(copy(cpu, CL_TRUE, item, &value, sizeof value, 0, nullptr, nullptr));
    check(enqueue());
    check(clFinish(gpu));
    EXPECT_EQ(peek(reinterpret_cast<uintptr_t>(item)), value);
    check(deallocate(both, item));
  }
}

TEST_P(Graphs, ReplaysWorkWithoutAGraphIfInstantiationFails) {
  setenv("FAKE_CUDA", "graphless", 1);
  EXPECT_EQ(graph_launches_in_five_replays(), 0);
  unsetenv("FAKE_CUDA");
}

}  // namespace
}  // namespace weft::test::recording
