// A lost device stays lost for the rest of the process, so this test has its own executable. It needs
// altered_loader.cpp.
#include "harness/every_device.h"

namespace weft::test {
namespace {

class Loss : public EveryDevice {};
WEFT_ON_EVERY(GPU, Loss);

TEST_P(Loss, FailsTheDevicesCommandsButNotTheCpus) {
  const std::string source =
      "kernel void k(global int* x) { local int one; one = 7; barrier(CLK_LOCAL_MEM_FENCE); *x = one; }";
  const Kernel kernel = kernel_of(source);
  const Memory data = buffer<int>(1);
  run(kernel, {{64}, {64}}, data);
  const Queue other = new_queue();
  const Event lost = launch(kernel, {{77 * 64}, {64}});
  EXPECT_EQ(clFinish(queue()), CL_OUT_OF_RESOURCES);
  EXPECT_THAT(last_reason(), testing::HasSubstr("the GPU was lost"));
  EXPECT_EQ(wait(lost), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(try_run(kernel, {{64}, {64}}), CL_OUT_OF_RESOURCES);
  check(clEnqueueTask(other, kernel, 0, nullptr, nullptr));
  EXPECT_EQ(clFinish(other), CL_OUT_OF_RESOURCES);

  const Session cpu(weft_devices(CL_DEVICE_TYPE_CPU).front());
  const Memory result = cpu.buffer<int>(1);
  cpu.run(cpu.kernel_of(source), {{1}}, result);
  EXPECT_THAT(cpu.read<int>(result), testing::ElementsAre(7));
}

}  // namespace
}  // namespace weft::test
