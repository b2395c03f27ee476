#include "fixture.h"

namespace weft::test {
namespace {

constexpr Offered<cl_int(cl_command_queue, cl_kernel, cl_uint, const size_t*, const size_t*, size_t*)>
    suggest{"clGetKernelSuggestedLocalWorkSizeKHR"};

class Queries : public Api {};
WEFT_ON_EVERY_DEVICE(Queries);

class SuggestedSizes : public Api {};
WEFT_ON_EVERY_DEVICE(SuggestedSizes);

TEST_P(SuggestedSizes, MatchTheDefaultLocalSizeAndAreValidInALaunch) {
  const Kernel uses_local_size =
      kernel_of("kernel void k(global int* x) { x[0] = get_local_size(0); x[1] = get_local_size(1); }");
  const Kernel ignores_local_size = kernel_of("kernel void k(global int* x) { x[0] = 1; }");
  const Memory data = buffer<int>(2);
  for (const std::vector<size_t>& global : {std::vector<size_t>{1024, 64}, {4099, 3}, {30, 77}}) {
    std::vector<size_t> local(2);
    run(uses_local_size, {global}, data);
    check(suggest(queue(), uses_local_size, 2, nullptr, global.data(), local.data()));
    EXPECT_THAT(read<int>(data), ElementsAre(local[0], local[1]));
    set_arguments(ignores_local_size, data);
    check(suggest(queue(), ignores_local_size, 2, nullptr, global.data(), local.data()));
    EXPECT_EQ(try_run(ignores_local_size, {global, local}), CL_SUCCESS);
  }
  size_t local = 0;
  EXPECT_REFUSED(suggest(queue(), ignores_local_size, 1, nullptr, nullptr, &local),
                 CL_INVALID_GLOBAL_WORK_SIZE);
}

TEST_P(Queries, DevicesHaveDistinctUuids) {
  using Uuid = std::array<uint8_t, CL_UUID_SIZE_KHR>;
  const auto own = device_info<Uuid>(CL_DEVICE_UUID_KHR);
  EXPECT_NE(own, Uuid{});
  EXPECT_NE(own, device_info<Uuid>(CL_DRIVER_UUID_KHR));
  for (cl_device_id other : weft_devices())
    EXPECT_EQ(own == info<Uuid>(clGetDeviceInfo, other, CL_DEVICE_UUID_KHR), other == device());
}

TEST_P(Queries, SpirvCapabilitiesMatchTheDevicesFeatures) {
  constexpr cl_uint kernel = 6, pipes = 17;
  const auto capabilities = info_list<cl_uint>(clGetDeviceInfo, device(), 0x12BB);
  EXPECT_THAT(capabilities, Contains(kernel));
  EXPECT_EQ(std::ranges::count(capabilities, pipes),
            static_cast<int>(device_info<cl_bool>(CL_DEVICE_PIPE_SUPPORT)));
  EXPECT_STREQ(info_list<const char*>(clGetDeviceInfo, device(), 0x12B9).at(0), "OpenCL.std");
  EXPECT_EQ(info_text(clGetDeviceInfo, device(), CL_DEVICE_IL_VERSION),
            "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4 SPIR-V_1.5 SPIR-V_1.6");
}

TEST_P(Queries, AQueueReportsItsPriorityAndThrottleHints) {
  std::vector<cl_queue_properties> hints{CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_LOW_KHR,
                                         CL_QUEUE_THROTTLE_KHR, CL_QUEUE_THROTTLE_MED_KHR, 0};
  const Queue hinted(create(clCreateCommandQueueWithProperties, context(), device(), hints.data()));
  EXPECT_EQ(info_list<cl_queue_properties>(clGetCommandQueueInfo, hinted, CL_QUEUE_PROPERTIES_ARRAY), hints);
  hints[1] = 3;
  EXPECT_REFUSED(status_of(clCreateCommandQueueWithProperties, context(), device(), hints.data()),
                 CL_INVALID_VALUE);
}

}  // namespace
}  // namespace weft::test
