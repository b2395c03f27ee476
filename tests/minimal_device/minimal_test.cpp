// The other tests skip what a device does not advertise. These check that the minimal device advertises what
// its description says, and that it works in a context with the CPU.
#include "../api/images.h"

namespace weft::test {
namespace {

class Minimal : public Api {};
WEFT_ON_EVERY(ACCELERATOR, Minimal);

TEST(MinimalPlatform, ListsBothDevicesBeforeTheCpu) {
  std::vector<std::string> names;
  for (cl_device_id device : weft_devices())
    names.push_back(info_text(clGetDeviceInfo, device, CL_DEVICE_NAME));
  EXPECT_THAT(names, ElementsAre("Minimal device 64", "Minimal device 128", testing::_));
}

TEST(MinimalPlatform, HasOnlyTheExtensionsOfEveryDevice) {
  const auto extensions = words_of(info_text(clGetPlatformInfo, weft_platform(), CL_PLATFORM_EXTENSIONS));
  EXPECT_THAT(extensions, Contains("cl_khr_subgroup_ballot"));
  EXPECT_THAT(extensions, Not(Contains("cl_khr_fp16")));  // Every other kind of device has it.
}

TEST_P(Minimal, AdvertisesNoOptionalFeature) {
  for (const char* name :
       {"cl_khr_fp16", "cl_khr_fp64", "__opencl_c_images", "__opencl_c_pipes", "cl_khr_kernel_clock",
        "__opencl_c_device_enqueue", "cl_intel_subgroups", "cl_intel_unified_shared_memory"})
    EXPECT_FALSE(has(name)) << name;
  EXPECT_FALSE(has_svm());
  EXPECT_FALSE(has_host_memory());
  EXPECT_EQ(info_text(clGetDeviceInfo, device(), CL_DEVICE_NAME),
            "Minimal device " + std::to_string(usual_sub_group_size()));
}

TEST_P(Minimal, SharesBuffersButNotImagesOrSvmWithTheCpu) {
  const std::array devices{device(), weft_devices(CL_DEVICE_TYPE_CPU).front()};
  const Context both(create(clCreateContext, nullptr, 2, devices.data(), nullptr, nullptr));
  const char* source =
      "kernel void k(global int* x, int digit) { x += get_global_id(0); *x = *x * 10 + digit; }";
  const Program program(create(clCreateProgramWithSource, both, 1, &source, nullptr));
  check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  const Kernel append = kernel(program, "k");
  const std::array queues{Queue(create(clCreateCommandQueue, both, devices[0], 0)),
                          Queue(create(clCreateCommandQueue, both, devices[1], 0))};

  std::vector<int> values(5000);
  const size_t items = values.size();
  const Memory data(create(clCreateBuffer, both, CL_MEM_COPY_HOST_PTR, items * sizeof(int), values.data()));
  for (int digit = 1; digit <= 3; ++digit) {
    set_arguments(append, data, digit);
    check(
        clEnqueueNDRangeKernel(queues[digit % 2], append, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
    check(clFinish(queues[digit % 2]));
  }
  check(clEnqueueReadBuffer(queues[0], data, CL_TRUE, 0, items * sizeof(int), values.data(), 0, nullptr,
                            nullptr));
  EXPECT_THAT(values, Each(123));

  const cl_image_desc shape = flat(1, 1);
  const Memory image(create(clCreateImage, both, 0, &one_int, &shape, nullptr));
  void* shared = clSVMAlloc(both, 0, sizeof(int), 0);
  ASSERT_NE(shared, nullptr);
  const Size3 origin{}, region{1, 1, 1};
  for (const auto& [queue, expected] :
       {std::pair(queues[0], CL_INVALID_OPERATION), {queues[1], CL_SUCCESS}}) {
    EXPECT_EQ(clEnqueueReadImage(queue, image, CL_TRUE, origin.data(), region.data(), 0, 0, values.data(), 0,
                                 nullptr, nullptr),
              expected);
    EXPECT_EQ(clEnqueueSVMMemcpy(queue, CL_TRUE, shared, values.data(), sizeof(int), 0, nullptr, nullptr),
              expected);
  }
  clSVMFree(both, shared);
}

TEST_P(Minimal, SplitsAGridBeyondItsLimitInEveryDimension) {
  const Memory out = buffer<int>(size_t{2500} * 7 * 5);
  run(kernel_of(R"(kernel void k(global int* out) {
        const size_t group = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
        out[group] += get_global_id(0) + 2500 * (get_global_id(1) + 7 * get_global_id(2));
      })"),
      {{2500, 7, 5}, {1, 1, 1}}, out);
  EXPECT_EQ(read<int>(out), counting(size_t{2500} * 7 * 5));
}

}  // namespace
}  // namespace weft::test
