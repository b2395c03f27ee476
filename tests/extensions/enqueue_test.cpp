#include "fixture.h"

namespace weft::test {
namespace {

class DeviceEnqueue : public Api {
 protected:
  Queue device_queue(cl_command_queue_properties more = CL_QUEUE_ON_DEVICE_DEFAULT) const {
    const cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | more, 0};
    return Queue(create(clCreateCommandQueueWithProperties, context(), device(), properties));
  }
  Kernel parent(const std::string& source) const {
    return kernel(build("#define ENQUEUE(...) enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, "
                        "__VA_ARGS__)\n" +
                            source,
                        "-cl-std=CL2.0"),
                  "k");
  }

  Queue default_ = device_queue();
};
WEFT_ON_DEVICES_WITH("__opencl_c_device_enqueue", DeviceEnqueue);

TEST_P(DeviceEnqueue, AQueueFromAnotherContextIsRefusedAsAnArgument) {
  const Session other(device());
  const Kernel kernel = other.kernel_of("kernel void k(queue_t q) {}", "-cl-std=CL2.0");
  EXPECT_EQ(clSetKernelArg(kernel, 0, sizeof(cl_command_queue), default_.address()), CL_INVALID_CONTEXT);
}

TEST_P(DeviceEnqueue, EachChildGetsItsRangeItsCapturesAndLocalMemory) {
  const Memory data = buffer<int>(12);
  run(parent(R"(
    kernel void k(global int* x) {
      const int row = get_global_id(0);
      ENQUEUE(ndrange_1D(4 * row, 4, 4), ^(local void* memory) {
        local int* shared = (local int*)memory;
        shared[get_local_id(0)] = 10 * row + get_local_id(0);
        barrier(CLK_LOCAL_MEM_FENCE);
        x[get_global_id(0)] = shared[3 - get_local_id(0)];
      }, 16U);
    })"),
      {{3}}, data);
  EXPECT_THAT(read<int>(data), ElementsAre(3, 2, 1, 0, 13, 12, 11, 10, 23, 22, 21, 20));
}

TEST_P(DeviceEnqueue, AnEventCoversGrandchildrenAndMayWaitForALaterCommand) {
  const Memory data = buffer<int>(1);
  run(parent(R"(
    kernel void k(global int* x) {
      clk_event_t gate = create_user_event(), first;
      ENQUEUE(ndrange_1D(1), 1, &gate, &first, ^{ *x = *x * 10 + 2; ENQUEUE(ndrange_1D(1), ^{ *x = *x * 10 + 3; }); });
      ENQUEUE(ndrange_1D(1), 1, &first, NULL, ^{ *x = *x * 10 + 4; });
      ENQUEUE(ndrange_1D(1), ^{ *x = 1; set_user_event_status(gate, CL_COMPLETE); release_event(gate); });
      release_event(first);
    })"),
      {{1}}, data);
  EXPECT_THAT(read<int>(data), ElementsAre(1234));
}

// If the scheduler scanned the blocked child kernels to find each ready one, this would take billions of
// steps.
TEST_P(DeviceEnqueue, ManyReadyChildrenOvertakeManyBlockedOnes) {
  const Memory data = buffer<int>(2);
  run(parent(R"(
    kernel void k(global int* x) {
      clk_event_t gate = create_user_event();
      for (int i = 0; i < 50000; ++i) ENQUEUE(ndrange_1D(1), 1, &gate, NULL, ^{ x[1] += x[0] == 50000; });
      for (int i = 0; i < 50000; ++i) ENQUEUE(ndrange_1D(1), ^{ ++x[0]; });
      ENQUEUE(ndrange_1D(1), ^{ set_user_event_status(gate, CL_COMPLETE); release_event(gate); });
    })"),
      {{1}}, data);
  EXPECT_THAT(read<int>(data), ElementsAre(50000, 50000));
}

TEST_P(DeviceEnqueue, ADeepChainOfNestedEnqueuesCompletes) {
  const Memory data = buffer<int>(1);
  run(parent(R"(
    void count(global int* x) { if (++*x < 50000) ENQUEUE(ndrange_1D(1), ^{ count(x); }); }
    kernel void k(global int* x) { count(x); })"),
      {{1}}, data);
  EXPECT_THAT(read<int>(data), ElementsAre(50000));
}

TEST_P(DeviceEnqueue, AFailedOrNeverCompletedUserEventFailsTheParent) {
  const Kernel kernel = parent(R"(
    kernel void k(global int* x, int fails) {
      clk_event_t gate = create_user_event();
      ENQUEUE(ndrange_1D(1), 1, &gate, NULL, ^{ *x = 1; });
      if (fails) set_user_event_status(gate, -3);
    })");
  const Memory data = buffer<int>(1);
  for (const int fails : {0, 1}) {
    set_arguments(kernel, data, fails);
    EXPECT_LT(wait(launch(kernel, {{1}})), 0);
    EXPECT_THAT(read<int>(data), ElementsAre(0));
  }
}

TEST_P(DeviceEnqueue, NullQueuesAndEventsCompareAndInvalidEnqueuesFail) {
  const Kernel kernel = parent(R"(
    kernel void k(global int* x, queue_t given) {
      clk_event_t none = CLK_NULL_EVENT;
      x[0] = get_default_queue() == CLK_NULL_QUEUE;
      x[1] = is_valid_event(none) || create_user_event() == none;
      x[2] = ENQUEUE(ndrange_1D(1), ^{}) == CLK_SUCCESS;
      x[3] = enqueue_kernel(given, 0, ndrange_1D(1 << 20, 1 << 20), ^{}) == CLK_SUCCESS;
      enqueue_kernel(given, 0, ndrange_1D(1), ^{ ++x[4]; });
    })");
  const Memory data = buffer<int>(5);
  run(kernel, {{1}}, data, device_queue(0));
  EXPECT_THAT(read<int>(data), ElementsAre(0, 0, 1, 0, 1));
  default_ = {};
  run(kernel, {{1}}, data, device_queue(0));
  EXPECT_THAT(read<int>(data), ElementsAre(1, 0, 0, 0, 2));
}

TEST_P(DeviceEnqueue, BlocksAreNotKernelsOfTheProgramButSurviveInItsBinary) {
  const Program first = build(
      "kernel void k(global int* x) { enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *x = 4; }); }",
      version_3);
  const Program second = build_binary(binary_of(first));
  EXPECT_EQ(info_text(clGetProgramInfo, second, CL_PROGRAM_KERNEL_NAMES), "k");
  const Memory data = buffer<int>(1);
  run(kernel(second, "k"), {{1}}, data);
  EXPECT_THAT(read<int>(data), ElementsAre(4));
}

TEST_P(DeviceEnqueue, TheHostCanMakeADeviceQueueTheDefaultButNotEnqueueToIt) {
  EXPECT_EQ(device_queue().get(), default_.get());
  EXPECT_REFUSED(clEnqueueMarkerWithWaitList(default_, 0, nullptr, nullptr), CL_INVALID_COMMAND_QUEUE);
  EXPECT_REFUSED(clFinish(default_), CL_INVALID_COMMAND_QUEUE);
  EXPECT_REFUSED(clSetDefaultDeviceCommandQueue(context(), device(), queue()), CL_INVALID_COMMAND_QUEUE);
  const Queue other = device_queue(0);
  check(clSetDefaultDeviceCommandQueue(context(), device(), other));
  EXPECT_EQ(info<cl_command_queue>(clGetCommandQueueInfo, queue(), CL_QUEUE_DEVICE_DEFAULT), other.get());
}

}  // namespace
}  // namespace weft::test
