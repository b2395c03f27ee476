// Tests where memory is placed, and GPUs with peculiarities. All need the fake CUDA driver, and each suite
// but the first a value of FAKE_CUDA.
#include <CL/cl_ext.h>

#include "fake_driver.h"
#include "harness/every_device.h"

namespace weft::test {
namespace {

using testing::Each;
using testing::HasSubstr;

constexpr size_t mebibyte = 1 << 20;

class Placement : public EveryDevice {
 protected:
  std::shared_ptr<int> svm(size_t bytes, cl_svm_mem_flags flags = 0) const {
    return {static_cast<int*>(clSVMAlloc(context(), flags, bytes, 0)),
            [this](int* items) { clSVMFree(context(), items); }};
  }
  Memory image(const cl_image_desc& shape, cl_image_format format = {CL_RGBA, CL_FLOAT}) const {
    return Memory(create(clCreateImage, context(), 0, &format, &shape, nullptr));
  }
  Kernel sampling(const std::string& type, const std::string& coordinates, const std::string& filter) const {
    return kernel_of("kernel void k(read_only image2d_t other, read_only " + type +
                     " image, global float4* out) {"
                     "const sampler_t s = CLK_FILTER_" +
                     filter + "; *out = read_imagef(image, s, out->" + coordinates +
                     ") + read_imagef(other, (int2)0); }");
  }

  const cl_image_desc plane_{CL_MEM_OBJECT_IMAGE2D, 8, 8};
  const cl_image_desc volume_{CL_MEM_OBJECT_IMAGE3D, 8, 8, 8};
  const Memory out_ = buffer<float>(4);
};
WEFT_ON_EVERY(GPU, Placement);

TEST_P(Placement, CoarseGrainedSvmMovesAtMapsAndMigrations) {
  const auto fine = svm(4096, CL_MEM_SVM_FINE_GRAIN_BUFFER);
  EXPECT_EQ(fake_count("managed blocks"), 0);
  const auto coarse = svm(4096);
  EXPECT_EQ(fake_count("managed blocks"), 1);
  for (int* items : {fine.get(), coarse.get()}) {
    const int pattern = 7;
    check(clEnqueueSVMMemFill(queue(), items, &pattern, sizeof pattern, 4096, 0, nullptr, nullptr));
    check(clEnqueueSVMMap(queue(), CL_TRUE, CL_MAP_READ, items + 24, 1000, 0, nullptr, nullptr));
    EXPECT_EQ(items[30], 7);
    check(clEnqueueSVMUnmap(queue(), items + 24, 0, nullptr, nullptr));
    const void* rest = items + 1000;
    check(clEnqueueSVMMigrateMem(queue(), 1, &rest, nullptr, 0, 0, nullptr, nullptr));
    check(clFinish(queue()));
  }
  EXPECT_EQ(fake_count("bytes to the host"), 1000);
  EXPECT_EQ(fake_count("bytes to the GPU"), 1096);
}

TEST_P(Placement, CopiesOfManagedMemoryKeepTheirBytes) {
  const std::vector<int> given(mebibyte, 5);
  std::vector<int> result(mebibyte);
  const auto first = svm(4 * mebibyte);
  const auto second = svm(4 * mebibyte);
  check(clEnqueueSVMMemcpy(queue(), CL_FALSE, first.get(), given.data(), 4 * mebibyte, 0, nullptr, nullptr));
  check(clEnqueueSVMMemcpy(queue(), CL_FALSE, second.get(), first.get(), 4 * mebibyte, 0, nullptr, nullptr));
  check(clEnqueueSVMMemcpy(queue(), CL_TRUE, result.data(), second.get(), 4 * mebibyte, 0, nullptr, nullptr));
  EXPECT_EQ(result, given);
}

TEST_P(Placement, ManagedMemoryAndBuffersNeverExceedWhatIsFree) {
  auto first = svm(600 * mebibyte);
  const auto second = svm(600 * mebibyte);
  ASSERT_NE(second, nullptr);
  EXPECT_EQ(fake_count("managed blocks"), 1);

  const Memory large(create(clCreateBuffer, context(), 0, 600 * mebibyte, nullptr));
  const auto write_a_word = [&] {
    return clEnqueueWriteBuffer(queue(), large, CL_TRUE, 0, 4, second.get(), 0, nullptr, nullptr);
  };
  EXPECT_EQ(write_a_word(), CL_MEM_OBJECT_ALLOCATION_FAILURE);
  first.reset();
  EXPECT_EQ(write_a_word(), CL_SUCCESS);
}

TEST_P(Placement, OnlyAnImageThatIsFilteredHasTextures) {
  const Memory other = image(plane_);
  run(sampling("image2d_t", "xy", "NEAREST"), {{1}}, other, image(plane_), out_);
  run(sampling("image2d_t", "xy", "LINEAR"), {{1}}, other, image(plane_, {CL_sRGBA, CL_UNORM_INT8}), out_);
  const Memory filtered = image(plane_);
  EXPECT_EQ(fake_count("textures"), 0);
  run(sampling("image2d_t", "xy", "LINEAR"), {{1}}, other, filtered, out_);
  EXPECT_EQ(fake_count("textures"), 6);
  EXPECT_EQ(fake_count("arrays"), 0);
  for (int i = 0; i < 3; ++i) run(sampling("image2d_t", "xy", "LINEAR"), {{1}}, other, filtered, out_);
  EXPECT_EQ(fake_count("arrays"), 1);
}

TEST_P(Placement, AVolumeIsCopiedToItsTextureOnlyAfterAWrite) {
  const Memory other = image(plane_);
  const Memory volume = image(volume_);
  const Kernel kernel = sampling("image3d_t", "xyzw", "LINEAR");
  const size_t origin[3]{};
  const size_t region[]{1, 1, 1};
  const float colour[4]{};
  const int64_t before = fake_count("copies to arrays");
  for (int round = 1; round <= 2; ++round) {
    check(clEnqueueFillImage(queue(), volume, colour, origin, region, 0, nullptr, nullptr));
    for (int i = 0; i < 3; ++i) run(kernel, {{1}}, other, volume, out_);
    EXPECT_EQ(fake_count("copies to arrays"), before + round);
  }
}

TEST_P(Placement, TheUuidIsThatOfTheInstance) {
  EXPECT_THAT(info_list<uint8_t>(clGetDeviceInfo, device(), CL_DEVICE_UUID_KHR), Each(2));
}

using LargeGpu = EveryDevice;
WEFT_ON_EVERY(GPU, LargeGpu);

TEST_P(LargeGpu, ABufferTakesHostMemoryOnlyWhereItIsMapped) {
  constexpr size_t size = size_t{700} << 30;
  const Memory huge(create(clCreateBuffer, context(), 0, size, nullptr));
  write(huge, std::vector(3000, 9), size / 4 - 3000);
  auto* items = static_cast<int*>(create(clEnqueueMapBuffer, queue(), huge, CL_TRUE, CL_MAP_READ,
                                         size - 12000, 12000, 0, nullptr, nullptr));
  EXPECT_THAT(std::vector(items, items + 3000), Each(9));
  check(clEnqueueUnmapMemObject(queue(), huge, items, 0, nullptr, nullptr));
}

using UnpinnableGpu = EveryDevice;
WEFT_ON_EVERY(GPU, UnpinnableGpu);

TEST_P(UnpinnableGpu, BuffersAndLargeTransfersUsePageableMemory) {
  const Memory data(create(clCreateBuffer, context(), CL_MEM_ALLOC_HOST_PTR, 16 * mebibyte, nullptr));
  write(data, std::vector(4 * mebibyte, 3));
  EXPECT_EQ(read<int>(data), std::vector(4 * mebibyte, 3));
  EXPECT_EQ(clSVMAlloc(context(), CL_MEM_SVM_FINE_GRAIN_BUFFER, 4, 0), nullptr);
  EXPECT_THAT(last_reason(), HasSubstr("pinned"));
}

using IntegratedGpu = Placement;
WEFT_ON_EVERY(GPU, IntegratedGpu);

TEST_P(IntegratedGpu, WritesAPinnedBufferInPlace) {
  EXPECT_EQ(info<cl_bool>(clGetDeviceInfo, device(), CL_DEVICE_HOST_UNIFIED_MEMORY), CL_TRUE);
  const Memory data(create(clCreateBuffer, context(), CL_MEM_ALLOC_HOST_PTR, 4, nullptr));
  auto* item = static_cast<int*>(
      create(clEnqueueMapBuffer, queue(), data, CL_TRUE, CL_MAP_READ, 0, 4, 0, nullptr, nullptr));
  check(clEnqueueUnmapMemObject(queue(), data, item, 0, nullptr, nullptr));
  write(data, std::vector{6});
  EXPECT_EQ(*item, 6);
}

TEST_P(IntegratedGpu, ItsSvmIsPinned) {
  const auto coarse = svm(4096);
  EXPECT_NE(coarse, nullptr);
  EXPECT_EQ(fake_count("managed blocks"), 0);
}

TEST(RefusedGpu, IsListedButNotAvailable) {
  cl_device_id gpu = weft_devices(CL_DEVICE_TYPE_GPU).at(0);
  const std::vector cpus = weft_devices(CL_DEVICE_TYPE_CPU);
  EXPECT_EQ(info<cl_bool>(clGetDeviceInfo, gpu, CL_DEVICE_AVAILABLE), CL_FALSE);
  EXPECT_EQ(status_of(clCreateContext, nullptr, 1, &gpu, nullptr, nullptr), CL_DEVICE_NOT_AVAILABLE);
  EXPECT_EQ(status_of(clCreateContextFromType, nullptr, CL_DEVICE_TYPE_GPU, nullptr, nullptr),
            CL_DEVICE_NOT_AVAILABLE);
  for (const cl_device_type type :
       {cl_device_type{CL_DEVICE_TYPE_ALL}, cl_device_type{CL_DEVICE_TYPE_DEFAULT}}) {
    const Context context(create(clCreateContextFromType, nullptr, type, nullptr, nullptr));
    EXPECT_EQ(info_list<cl_device_id>(clGetContextInfo, context, CL_CONTEXT_DEVICES), cpus);
  }
}

}  // namespace
}  // namespace weft::test
