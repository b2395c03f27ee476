// Tests buffer migration in a context with the CPU and a GPU. The GPU only runs transfers, so the fake CUDA
// driver is enough.
#include <numeric>
#include <random>
#include <span>

#include "harness/every_device.h"

namespace weft::test {
namespace {

using testing::Each;

class CpuAndGpu : public testing::TestWithParam<cl_device_id> {
 protected:
  const std::array<cl_device_id, 2> devices{weft_devices(CL_DEVICE_TYPE_CPU).front(), GetParam()};
  const Context context{create(clCreateContext, nullptr, 2, devices.data(), nullptr, nullptr)};
  const Queue cpu{create(clCreateCommandQueueWithProperties, context, devices[0], nullptr)};
  const Queue gpu{create(clCreateCommandQueueWithProperties, context, devices[1], nullptr)};

  Memory buffer(size_t count, cl_mem_flags flags = 0, int* host = nullptr) const {
    return Memory(create(clCreateBuffer, context, flags, count * sizeof(int), host));
  }
  static Event fill(cl_command_queue queue, cl_mem target, int value, size_t first, size_t count,
                    const WaitList& waits = {}) {
    Event event;
    check(clEnqueueFillBuffer(queue, target, &value, sizeof value, first * sizeof value, count * sizeof value,
                              waits.size(), waits.empty() ? nullptr : waits.data(), event.out()));
    return event;
  }
  static std::vector<int> read(cl_command_queue queue, cl_mem source, const WaitList& waits = {}) {
    std::vector<int> items(info<size_t>(clGetMemObjectInfo, source, CL_MEM_SIZE) / sizeof(int));
    check(clEnqueueReadBuffer(queue, source, CL_TRUE, 0, items.size() * sizeof(int), items.data(),
                              waits.size(), waits.empty() ? nullptr : waits.data(), nullptr));
    return items;
  }
};
WEFT_ON_EVERY(GPU, CpuAndGpu);

TEST_P(CpuAndGpu, EachSeesWhatTheOtherWrote) {
  const Memory data = buffer(1 << 20);
  EXPECT_THAT(read(cpu, data, {fill(gpu, data, 1, 0, 1 << 20)}), Each(1));
  EXPECT_THAT(read(gpu, data, {fill(cpu, data, 2, 0, 1 << 20)}), Each(2));
}

TEST_P(CpuAndGpu, BothWriteTheirOwnSubBufferAtOnce) {
  const Memory whole = buffer(2048);
  const auto half = [&](size_t index) {
    const cl_buffer_region region{index * 4096, 4096};
    return Memory(create(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region));
  };
  std::vector<int> expected(1024, 1);
  expected.resize(2048, 2);
  const Event first = fill(cpu, half(0), 1, 0, 1024);
  const Event second = fill(gpu, half(1), 2, 0, 1024);
  EXPECT_EQ(read(gpu, whole, {first, second}), expected);
  EXPECT_EQ(read(cpu, whole), expected);
}

TEST_P(CpuAndGpu, KernelOnTheCpuUpdatesWhatTheGpuHolds) {
  const char* source = "kernel void k(global int* x) { x[get_global_id(0)] += 10; }";
  const Program program(create(clCreateProgramWithSource, context, 1, &source, nullptr));
  check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  const Kernel kernel = Session::kernel(program, "k");
  const size_t count = 100;
  const Memory data = buffer(count);
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), data.address()));
  const Event filled = fill(gpu, data, 5, 0, count);
  Event added;
  check(clEnqueueNDRangeKernel(cpu, kernel, 1, nullptr, &count, nullptr, 1, filled.address(), added.out()));
  EXPECT_THAT(read(gpu, data, {added}), Each(15));
}

TEST_P(CpuAndGpu, ALargeBufferDoesNotMigrateInsideTheEnqueueOfAShortCommand) {
  if (info<cl_bool>(clGetDeviceInfo, GetParam(), CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE)
    GTEST_SKIP() << "nothing migrates";
  const char* source = "kernel void k(global int* x) { *x += 10; }";
  const Program program(create(clCreateProgramWithSource, context, 1, &source, nullptr));
  check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  const Kernel kernel = Session::kernel(program, "k");
  const size_t count = 4 << 20;
  const Memory data = buffer(count);
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), data.address()));
  // The first rounds may be pending only because the runtime has not timed the kernel yet, so require ten.
  int pending_rounds = 0;
  for (int round = 0; round < 100 && pending_rounds < 10; ++round) {
    Session::wait(fill(gpu, data, 5, 0, count));
    Event added;
    check(clEnqueueTask(cpu, kernel, 0, nullptr, added.out()));
    pending_rounds +=
        info<cl_int>(clGetEventInfo, added, CL_EVENT_COMMAND_EXECUTION_STATUS) != CL_COMPLETE ? 1 : 0;
    Session::wait(added);
  }
  EXPECT_EQ(pending_rounds, 10);
  EXPECT_EQ(read(cpu, data).front(), 15);
}

TEST_P(CpuAndGpu, FailureOnOneStopsDependantsOnTheOther) {
  const Memory data = buffer(4);
  Session::wait(fill(gpu, data, 1, 0, 4));
  const Event gate(create(clCreateUserEvent, context));
  const Event first = fill(gpu, data, 2, 0, 4, {gate});
  const Event follower = fill(gpu, data, 3, 0, 4, {first});
  const Event other = fill(cpu, data, 4, 0, 4, {follower});
  Session::fail(gate);
  EXPECT_EQ(Session::wait(other), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_THAT(read(gpu, data), Each(1));
}

TEST_P(CpuAndGpu, RandomCommandsMatchAPlainArray) {
  constexpr size_t count = 1000;
  std::mt19937 random(1);
  for (const cl_mem_flags flags :
       {CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR, CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR}) {
    std::vector<int> expected(count);
    std::iota(expected.begin(), expected.end(), 0);
    std::vector<int> host_memory = expected;
    const Memory data = buffer(count, flags, host_memory.data());
    for (int step = 0; step < 1000; ++step) {
      cl_command_queue queue = random() % 2 == 0 ? cpu : gpu;
      const size_t first = random() % (count / 2);
      const size_t size = 1 + random() % (count / 2 - first);
      const std::span part = std::span(expected).subspan(first, size);
      switch (random() % 5) {
        case 0:
          fill(queue, data, step, first, size);
          std::ranges::fill(part, step);
          break;
        case 1:
          check(clEnqueueCopyBuffer(queue, data, data, first * 4, (count - size) * 4, size * 4, 0, nullptr,
                                    nullptr));
          std::ranges::copy(part, &expected[count - size]);
          break;
        case 2: {
          auto* mapped =
              static_cast<int*>(create(clEnqueueMapBuffer, queue, data, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                       first * 4, size * 4, 0, nullptr, nullptr));
          ASSERT_TRUE(std::ranges::equal(std::span(mapped, size), part)) << "step " << step;
          part.back() = mapped[size - 1] = -step;
          check(clEnqueueUnmapMemObject(queue, data, mapped, 0, nullptr, nullptr));
          break;
        }
        case 3:
          check(clEnqueueMigrateMemObjects(queue, 1, data.address(), step % 2 * CL_MIGRATE_MEM_OBJECT_HOST, 0,
                                           nullptr, nullptr));
          break;
        default: ASSERT_EQ(read(queue, data), expected) << "step " << step;
      }
      check(clFinish(queue));
    }
  }
}

}  // namespace
}  // namespace weft::test
