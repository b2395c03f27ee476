// A memory fault makes the GPU unusable for the rest of the process, so this test has its own executable.
#include "harness/every_device.h"

namespace weft::test {
namespace {

class Fault : public EveryDevice {};
WEFT_ON_EVERY(GPU, Fault);

TEST_P(Fault, FailsItsEventItsDependantsAndEveryGpuQueueButNotTheCpu) {
  const Kernel wild = kernel_of("kernel void fault(ulong address) { *(global int*)address = 1; }");
  set_arguments(wild, cl_ulong{8});
  const Memory data = buffer_of({1, 2});
  std::vector<int> host(2, -1);
  const Event gate = user_event();
  const Event launched = launch(wild, {{1}}, {gate});
  const Event dependant = read_async(data, host, {launched});
  const Queue other = new_queue();
  check(clEnqueueTask(other, wild, 1, gate.address(), nullptr));
  complete(gate);
  EXPECT_EQ(clFinish(queue()), CL_OUT_OF_RESOURCES);
  EXPECT_THAT(last_reason(), testing::HasSubstr("illegal memory access"));
  EXPECT_EQ(wait(launched), CL_OUT_OF_RESOURCES);
  EXPECT_LT(wait(dependant), 0);
  EXPECT_THAT(host, testing::Each(-1));
  EXPECT_EQ(clFinish(other), CL_OUT_OF_RESOURCES);
  const Event too_late = launch(wild, {{1}});
  EXPECT_EQ(clFinish(queue()), CL_OUT_OF_RESOURCES);

  const Session cpu(weft_devices(CL_DEVICE_TYPE_CPU).front());
  const Memory result = cpu.buffer<int>(1);
  cpu.run(cpu.kernel_of("kernel void k(global int* x) { *x = 7; }"), {{1}}, result);
  EXPECT_THAT(cpu.read<int>(result), testing::ElementsAre(7));
}

}  // namespace
}  // namespace weft::test
