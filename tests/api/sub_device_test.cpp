#include "fixture.h"

namespace weft::test {
namespace {

using Device = Owned<cl_device_id, clRetainDevice, clReleaseDevice>;
using Partition = std::vector<cl_device_partition_property>;

cl_uint units_of(cl_device_id device) {
  return info<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
}

class SubDevices : public Api {
 protected:
  void SetUp() override {
    if (units_of(device()) < 2) GTEST_SKIP() << "a device with one compute unit cannot be partitioned";
  }

  std::vector<Device> create_sub_devices(const Partition& partition) const {
    cl_uint count = 0;
    check(clCreateSubDevices(device(), partition.data(), 0, nullptr, &count));
    std::vector<cl_device_id> parts(count);
    check(clCreateSubDevices(device(), partition.data(), count, parts.data(), nullptr));
    return {parts.begin(), parts.end()};
  }
};
WEFT_ON_EVERY(CPU, SubDevices);

TEST_P(SubDevices, EqualPartitionsReportTheirProperties) {
  EXPECT_THAT(
      info_list<cl_device_partition_property>(clGetDeviceInfo, device(), CL_DEVICE_PARTITION_PROPERTIES),
      IsSupersetOf({CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS}));
  const Partition partition = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  const std::vector<Device> parts = create_sub_devices(partition);
  ASSERT_EQ(parts.size(), units_of(device()));
  for (const Device& part : parts) {
    EXPECT_EQ(units_of(part), 1U);
    EXPECT_EQ(info<cl_device_id>(clGetDeviceInfo, part, CL_DEVICE_PARENT_DEVICE), device());
    EXPECT_EQ(info_list<cl_device_partition_property>(clGetDeviceInfo, part, CL_DEVICE_PARTITION_TYPE),
              partition);
    EXPECT_EQ(info<cl_uint>(clGetDeviceInfo, part, CL_DEVICE_REFERENCE_COUNT), 1U);
  }
}

TEST_P(SubDevices, PartitionByCountsGivesTheRequestedSizes) {
  const cl_int rest = units_of(device()) - 1;
  const auto parts =
      create_sub_devices({CL_DEVICE_PARTITION_BY_COUNTS, 1, rest, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0});
  ASSERT_EQ(parts.size(), 2U);
  EXPECT_EQ(units_of(parts[0]), 1U);
  EXPECT_EQ(units_of(parts[1]), rest);
}

TEST_P(SubDevices, EveryAffinityDomainCoversAllComputeUnits) {
  const auto domains = device_info<cl_device_affinity_domain>(CL_DEVICE_PARTITION_AFFINITY_DOMAIN);
  if (domains == 0) GTEST_SKIP() << "the device has no affinity domain to partition by";
  for (cl_int domain = 1; domain <= CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE; domain *= 2) {
    if ((domains & domain) == 0) continue;
    cl_uint units = 0;
    for (const Device& part : create_sub_devices({CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, domain, 0}))
      units += units_of(part);
    EXPECT_EQ(units, units_of(device())) << domain;
  }
}

TEST_P(SubDevices, ShareAProgramAndABufferInOneContext) {
  const std::vector<Device> parts = create_sub_devices({CL_DEVICE_PARTITION_EQUALLY, 1, 0});
  const std::array both = {parts[0].get(), parts[1].get()};
  const Context shared(create(clCreateContext, nullptr, 2, both.data(), nullptr, nullptr));
  const char* source = "kernel void k(global int* x) { x[get_global_id(0)] += 1; }";
  const Program program(create(clCreateProgramWithSource, shared, 1, &source, nullptr));
  check(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
  const Kernel increment = kernel(program, "k");
  std::vector<int> host(1 << 18);
  const size_t count = host.size(), size = count * sizeof(int);
  const Memory data(create(clCreateBuffer, shared, CL_MEM_COPY_HOST_PTR, size, host.data()));
  set_arguments(increment, data);

  const Queue first(create(clCreateCommandQueueWithProperties, shared, both[0], nullptr));
  const Queue second(create(clCreateCommandQueueWithProperties, shared, both[1], nullptr));
  Event done;
  check(clEnqueueNDRangeKernel(first, increment, 1, nullptr, &count, nullptr, 0, nullptr, done.out()));
  check(clFlush(first));
  check(clEnqueueNDRangeKernel(second, increment, 1, nullptr, &count, nullptr, 1, done.address(), nullptr));
  check(clEnqueueReadBuffer(second, data, CL_TRUE, 0, size, host.data(), 0, nullptr, nullptr));
  EXPECT_EQ(std::ranges::count(host, 2), std::ssize(host));
  EXPECT_EQ(status_of(clCreateCommandQueueWithProperties, shared, device(), nullptr), CL_INVALID_DEVICE);
}

TEST_P(SubDevices, UseAProgramBuiltForTheirParent) {
  const Device part = create_sub_devices({CL_DEVICE_PARTITION_EQUALLY, 1, 0})[0];
  const std::array both = {part.get(), device()};
  const Context shared(create(clCreateContext, nullptr, 2, both.data(), nullptr, nullptr));
  const char* source = "kernel void k() {}";
  const Program program(create(clCreateProgramWithSource, shared, 1, &source, nullptr));
  check(clBuildProgram(program, 1, &both[1], nullptr, nullptr, nullptr));
  EXPECT_EQ(info<cl_build_status>(clGetProgramBuildInfo, program, part, CL_PROGRAM_BUILD_STATUS),
            CL_BUILD_SUCCESS);
  const Queue own(create(clCreateCommandQueueWithProperties, shared, part, nullptr));
  Event done;
  check(clEnqueueTask(own, kernel(program, "k"), 0, nullptr, done.out()));
  EXPECT_EQ(wait(done), CL_COMPLETE);
}

TEST_P(SubDevices, LiveAsLongAsTheirContext) {
  const Session session(create_sub_devices({CL_DEVICE_PARTITION_EQUALLY, 1, 0})[1]);
  const Memory out = session.buffer<int>(1);
  session.run(session.kernel_of("kernel void k(global int* x) { *x = 5; }"), {{1}}, out);
  EXPECT_THAT(session.read<int>(out), ElementsAre(5));
}

TEST_P(SubDevices, RefuseBadPartitions) {
  const auto status = [&](const Partition& partition, cl_uint capacity = 0) {
    cl_device_id part = nullptr;
    cl_uint count = 0;
    return clCreateSubDevices(device(), partition.data(), capacity, capacity > 0 ? &part : nullptr, &count);
  };
  const cl_int units = units_of(device());
  EXPECT_EQ(status({unknown_query, 1, 0}), CL_INVALID_VALUE);
  EXPECT_EQ(status({CL_DEVICE_PARTITION_EQUALLY, 0, 0}), CL_INVALID_VALUE);
  EXPECT_EQ(status({CL_DEVICE_PARTITION_EQUALLY, 1, 0}, 1), CL_INVALID_VALUE);
  EXPECT_EQ(status({CL_DEVICE_PARTITION_EQUALLY, units, 0}), CL_DEVICE_PARTITION_FAILED);
  EXPECT_EQ(status({CL_DEVICE_PARTITION_EQUALLY, units + 1, 0}), CL_INVALID_DEVICE_PARTITION_COUNT);
  EXPECT_EQ(status({CL_DEVICE_PARTITION_BY_COUNTS, units, 1, 0, 0}), CL_INVALID_DEVICE_PARTITION_COUNT);
  EXPECT_EQ(status({CL_DEVICE_PARTITION_BY_COUNTS, -1, 0, 0}), CL_INVALID_DEVICE_PARTITION_COUNT);
}

}  // namespace
}  // namespace weft::test
