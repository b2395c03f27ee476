// Tests that the driver survives an application's mistakes and rare uses of the API.
#include <cfenv>

#include "images.h"

namespace weft::test {
namespace {

class Mistakes : public ImageApi {};
WEFT_ON_EVERY_DEVICE(Mistakes);

TEST_P(Mistakes, AnObjectCannotBeRetainedByItsOwnDestructorCallback) {
  cl_int status = CL_SUCCESS;
  const auto revive = [](cl_mem dying, void* result) CL_CALLBACK {
    *static_cast<cl_int*>(result) = clRetainMemObject(dying);
    clReleaseMemObject(dying);
  };
  check(clSetMemObjectDestructorCallback(new_buffer(0, 4), revive, &status));
  EXPECT_EQ(status, CL_INVALID_MEM_OBJECT);
}

TEST_P(Mistakes, TheCallbackOfAFailedBuildMayReleaseEverything) {
  const auto release = [](cl_program program, void*) CL_CALLBACK { clReleaseProgram(program); };
  cl_program program = nullptr;
  {
    const Session own(device());
    const char* source = "nonsense";
    program = create(clCreateProgramWithSource, own.context(), 1, &source, nullptr);
  }
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", release, nullptr), CL_BUILD_PROGRAM_FAILURE);
}

TEST_P(Mistakes, ACallbackThatThrowsDoesNotStopTheQueue) {
  if (sizeof(void*) == 4)
    GTEST_SKIP() << "in a 32-bit build, an exception may not unwind between two copies of the C++ runtime";
  const auto on_event = [](cl_event, cl_int, void*) CL_CALLBACK { throw std::runtime_error("on purpose"); };
  const auto on_release = [](cl_mem, void*) CL_CALLBACK { throw std::runtime_error("on purpose"); };
  check(clSetMemObjectDestructorCallback(new_buffer(0, 4), on_release, nullptr));
  const Kernel kernel = append_digit();
  const Memory data = buffer<int>(1);
  set_arguments(kernel, data, 1);
  const Event gate = user_event();
  check(clSetEventCallback(launch(kernel, {{1}}, {gate}), CL_COMPLETE, on_event, nullptr));
  const Event last = launch(kernel, {{1}});
  complete(gate);
  EXPECT_TRUE(eventually([&] { return status_now(last) == CL_COMPLETE; }));
  EXPECT_THAT(read<int>(data), ElementsAre(11));
}

TEST_P(Mistakes, SvmIsNotFilledOrCopiedPastItsEnd) {
  WEFT_NEEDS(has_svm());
  std::vector<char> host(8192);
  void* shared = clSVMAlloc(context(), 0, 4096, 0);
  EXPECT_REFUSED(clEnqueueSVMMemFill(queue(), shared, host.data(), 1, 4097, 0, nullptr, nullptr),
                 CL_INVALID_VALUE);
  EXPECT_REFUSED(clEnqueueSVMMemcpy(queue(), CL_TRUE, shared, host.data(), 4097, 0, nullptr, nullptr),
                 CL_INVALID_VALUE);
  EXPECT_REFUSED(clEnqueueSVMMemcpy(queue(), CL_TRUE, host.data(), shared, 4097, 0, nullptr, nullptr),
                 CL_INVALID_VALUE);
  clSVMFree(context(), shared);
}

TEST_P(Mistakes, AGlobalSizeWhoseProductOverflowsIsRefused) {
  const size_t side = size_t{1} << 22;
  EXPECT_REFUSED(try_run(kernel_of("kernel void k() {}"), {{side, side, side}}), CL_INVALID_GLOBAL_WORK_SIZE);
}

TEST_P(Mistakes, AnImageWithAHugeRowPitchIsRefused) {
  WEFT_NEEDS(has("__opencl_c_images"));
  const cl_image_format one_byte{CL_R, CL_UNSIGNED_INT8};
  const cl_image_desc window = flat(16, 8192, 1 << 18);
  char host = 0;
  EXPECT_REFUSED(status_of(clCreateImage, context(), CL_MEM_USE_HOST_PTR, &one_byte, &window, &host),
                 CL_INVALID_IMAGE_SIZE);
}

TEST_P(Mistakes, AnSrgbImageIsRefusedAsAWriteOnlyArgument) {
  WEFT_NEEDS(has("__opencl_c_images"));
  const Memory target = image({CL_sBGRA, CL_UNORM_INT8}, flat(2, 2));
  const Kernel kernel = kernel_of("kernel void k(write_only image2d_t to) {}");
  EXPECT_REFUSED(clSetKernelArg(kernel, 0, sizeof(cl_mem), target.address()), CL_INVALID_ARG_VALUE);
}

TEST_P(Mistakes, ImageFillsIgnoreTheHostsRoundingMode) {
  WEFT_NEEDS(has("__opencl_c_images"));
  const Memory target = image(rgba_bytes, flat(1, 1));
  const float colour[] = {0.1F, 0.3F, 0.7F, 0.9F};
  const Size3 origin{}, region{1, 1, 1};
  for (const int mode : {FE_UPWARD, FE_DOWNWARD}) {
    std::fesetround(mode);
    const cl_int status =
        clEnqueueFillImage(queue(), target, colour, origin.data(), region.data(), 0, nullptr, nullptr);
    EXPECT_EQ(std::fegetround(), mode);
    std::fesetround(FE_TONEAREST);
    check(status);
    // In float arithmetic, the channels times 255 are 25.5, 76.5, 178.5 and 229.5. These ties must round to
    // even.
    EXPECT_THAT(read_pixels<cl_uchar>(target, region), ElementsAre(26, 76, 178, 230));
  }
}

}  // namespace
}  // namespace weft::test
