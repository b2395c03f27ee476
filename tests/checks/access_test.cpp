// Invalid accesses through raw pointers, to images and by child kernels. tool/check_test.py has those to
// variables and buffers.
#include "fixture.h"

namespace weft::test {
namespace {

class Accesses : public Checked {
 protected:
  std::string fault_writing(const void* pointer, int index) const {
    return fault_of(write_, {{1}}, SvmPointer{pointer}, index);
  }

  Kernel write_ = kernel_of("kernel void k(global int* p, int i) { p[i] = 1; }");
};
WEFT_ON_EVERY_DEVICE(Accesses);

TEST_P(Accesses, ASharedPointerHasTheBoundsOfItsAllocationUntilThatIsFreed) {
  const Offered<void*(cl_context, cl_device_id, const cl_ulong*, size_t, cl_uint, cl_int*)> allocate{
      "clDeviceMemAllocINTEL"};
  const Offered<cl_int(cl_context, void*)> free{"clMemBlockingFreeINTEL"};
  for (const bool is_svm : {true, false}) {
    auto* start = static_cast<int*>(is_svm ? clSVMAlloc(context(), 0, 32, 0)
                                           : allocate(context(), device(), nullptr, 32, 0, nullptr));
    EXPECT_EQ(fault_writing(start + 8, -8), "");
    EXPECT_THAT(fault_writing(start + 2, 6),
                HasSubstr("writes 4 bytes at offset 32 of the global argument 'p', which has 32"));
    EXPECT_THAT(fault_writing(start + 2, -3), HasSubstr("at offset -4"));
    is_svm ? clSVMFree(context(), start) : check(free(context(), start));
    EXPECT_THAT(fault_writing(start, 0), HasSubstr("writes the global argument 'p', which has been freed"));
  }
  int on_stack = 0;
  EXPECT_EQ(fault_writing(&on_stack, 0), "");
  EXPECT_EQ(on_stack, 1);
}

TEST_P(Accesses, APointerFromMemoryHasTheBoundsOfWhatItPointsInto) {
  const Kernel kernel = kernel_of("kernel void k(global int* global* p, int i) { (*p)[i] = 1; }", version_3);
  auto* target = static_cast<int*>(clSVMAlloc(context(), 0, 32, 0));
  const Memory holder = buffer_of<int*>({target + 1});
  EXPECT_EQ(fault_of(kernel, {{1}}, holder, 6), "");
  EXPECT_THAT(fault_of(kernel, {{1}}, holder, 1 << 20),
              HasSubstr("at offset 4194308 of memory that a stored pointer leads to, which has 32"));
  EXPECT_THAT(fault_of(kernel, {{1}}, buffer<int*>(1), 2), HasSubstr("at offset 8 of a null pointer"));
  clSVMFree(context(), target);
  EXPECT_THAT(fault_of(kernel, {{1}}, holder, 0), HasSubstr("has been freed"));
  EXPECT_THAT(fault_in("global int* p[2] = {out, in}; p[*in][i + 200] = 1;"), HasSubstr("at offset 1024"));
  EXPECT_THAT(fault_in("int a[2], *p[2] = {a, a}; p[*in][i * 1000] = 1;"), HasSubstr("of private memory"));
}

/// While one thread is in the first group, another runs later groups and then steals earlier ones.
TEST_P(Accesses, AFaultIsReportedFromTheLowestGroupThatHasIt) {
  const Kernel kernel = kernel_of(R"(kernel void k(volatile global int* p) {
      if (get_global_id(0) == 0) for (int n = 0; n < 1000000; ++n) *p = n;
      else p[get_global_id(0)] = 1;
    })");
  EXPECT_THAT(fault_of(kernel, {{4}, {1}}, buffer<int>(1)), HasSubstr("work-item (1, 0, 0)"));
}

TEST_P(Accesses, AReadOnlyBufferMayNotBeWritten) {
  const Memory whole = unwritten(256);
  const cl_buffer_region region{128, 4};
  const Memory part(
      create(clCreateSubBuffer, whole, CL_MEM_READ_ONLY, CL_BUFFER_CREATE_TYPE_REGION, &region));
  EXPECT_EQ(fault_of(write_, {{1}}, whole, 32), "");
  EXPECT_THAT(fault_of(write_, {{1}}, part, 0),
              HasSubstr("writes the global argument 'p', which was created with CL_MEM_READ_ONLY"));
}

TEST_P(Accesses, CoordinatesMustBeInsideAnImageUnlessASamplerSaysOtherwise) {
  const cl_image_format format{CL_R, CL_FLOAT};
  const cl_image_desc shape{.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 3};
  std::vector<float> pixels(12);
  const Memory image(create(clCreateImage, context(), CL_MEM_COPY_HOST_PTR, &format, &shape, pixels.data()));
  const auto fault = [&](const std::string& access, const std::string& body) {
    return fault_of(kernel_of("kernel void k(" + access + " image2d_t m, global float4* o) {" + body + "}"),
                    {{1}}, image, buffer<float>(4));
  };
  EXPECT_EQ(fault("read_only",
                  "const sampler_t s = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST; *o = read_imagef(m, s, "
                  "(int2)(4, -1));"),
            "");
  EXPECT_THAT(fault("read_only", "*o = read_imagef(m, (int2)(1, -1));"),
              HasSubstr("reads the pixel (1, -1, 0) of the image argument 'm', whose size is (4, 3, 1)"));
  EXPECT_THAT(fault("read_only",
                    "const sampler_t s = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST; *o = read_imagef(m, s, "
                    "(float2)(4.5f, 0));"),
              HasSubstr("reads the pixel (4, 0, 0)"));
  EXPECT_THAT(fault("write_only", "write_imagef(m, (int2)(0, 3), *o);"),
              HasSubstr("writes the pixel (0, 3, 0)"));
}

TEST_P(Accesses, ChildKernelsAreChecked) {
  const cl_queue_properties properties[] = {
      CL_QUEUE_PROPERTIES,
      CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE_DEFAULT, 0};
  const Queue on_device(create(clCreateCommandQueueWithProperties, context(), device(), properties));
  const auto fault = [&](const std::string& body) {
    const Program program = build(
        "kernel void k(global int* x) { enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, "
        "ndrange_1D(4), ^{" +
            body + "}); }",
        "-cl-std=CL2.0");
    return fault_of(kernel(program, "k"), {{1}}, buffer<int>(4));
  };
  EXPECT_EQ(fault("x[get_global_id(0)] = 1;"), "");
  EXPECT_THAT(fault("x[get_global_id(0) + 1] = 1;"), HasSubstr("(3, 0, 0) writes 4 bytes at offset 16"));
  EXPECT_THAT(fault("++*x;"), HasSubstr("data race"));
}

}  // namespace
}  // namespace weft::test
