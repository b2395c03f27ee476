// A device without an optional feature must report that in every query, and fail every use of the feature
// with the error code that Appendix H of the specification gives.
#include "../extensions/fixture.h"
#include "images.h"

namespace weft::test {
namespace {

class AbsentFeatures : public Api {
 protected:
  /// True if the front end predefines the macro in OpenCL C 3.0.
  bool defines(const std::string& macro) const {
    return try_build("#ifndef " + macro + "\n#error\n#endif", version_3).status == CL_SUCCESS;
  }

  bool has_spirv_capability(cl_uint capability) const {
    constexpr cl_device_info spirv_capabilities = 0x12BB;
    return std::ranges::count(info_list<cl_uint>(clGetDeviceInfo, device(), spirv_capabilities),
                              capability) != 0;
  }
};
WEFT_ON_EVERY_DEVICE(AbsentFeatures);

TEST_P(AbsentFeatures, MacrosMatchTheAdvertisedFeatures) {
  for (const char* name :
       {"cl_khr_fp16", "cl_khr_fp64", "__opencl_c_fp64", "__opencl_c_ext_fp64_global_atomic_add",
        "__opencl_c_images", "cl_khr_depth_images", "__opencl_c_pipes", "__opencl_c_device_enqueue",
        "cl_intel_subgroups", "cl_khr_kernel_clock"})
    EXPECT_EQ(defines(name), has(name)) << name;
  EXPECT_EQ(defines("__IMAGE_SUPPORT__"), has("__opencl_c_images"));
}

TEST_P(AbsentFeatures, SpirvCapabilitiesMatchTheAdvertisedFeatures) {
  constexpr cl_uint float16 = 9, float64 = 10, image_basic = 13, pipes = 17, device_enqueue = 19;
  EXPECT_EQ(has_spirv_capability(float16), has("cl_khr_fp16"));
  EXPECT_EQ(has_spirv_capability(float64), has("cl_khr_fp64"));
  EXPECT_EQ(has_spirv_capability(image_basic), has("__opencl_c_images"));
  EXPECT_EQ(has_spirv_capability(pipes), has("__opencl_c_pipes"));
  EXPECT_EQ(has_spirv_capability(device_enqueue), has("__opencl_c_device_enqueue"));
}

TEST_P(AbsentFeatures, Doubles) {
  WEFT_NEEDS(!has("cl_khr_fp64"));
  EXPECT_EQ(device_info<cl_bitfield>(CL_DEVICE_DOUBLE_FP_CONFIG), 0U);
  EXPECT_EQ(device_info<cl_uint>(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE), 0U);
  EXPECT_EQ(device_info<cl_uint>(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE), 0U);
  for (const char* options : {"", version_3}) {
    EXPECT_THAT(try_build("kernel void k(global double* x) { *x += 1; }", options).log, HasSubstr("fp64"));
    // Without fp64, an unsuffixed floating-point literal is a float, and printf does not promote floats to
    // double.
    const Memory out = buffer_of<float>({2, 0});
    run(kernel_of(
            R"(kernel void k(global float* x) { if (*x < 0) printf("%f", *x); x[1] = sizeof 0.5; *x = pow(*x * 1.5, 2); })",
            options),
        {{1}}, out);
    EXPECT_THAT(read<float>(out), ElementsAre(testing::FloatEq(9), 4));
  }
}

TEST_P(AbsentFeatures, Halves) {
  WEFT_NEEDS(!has("cl_khr_fp16"));
  EXPECT_EQ(device_info<cl_uint>(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF), 0U);
  EXPECT_EQ(device_info<cl_uint>(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF), 0U);
  EXPECT_EQ(
      try_build("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void k(global half* x) { *x += *x; }")
          .status,
      CL_BUILD_PROGRAM_FAILURE);
  // Without cl_khr_fp16, half still works as a storage format.
  const Memory data = buffer_of<cl_half>({0x3C00});
  run(kernel_of("kernel void k(global half* x) { vstore_half(2 * vload_half(0, x), 0, x); }"), {{1}}, data);
  EXPECT_THAT(read<cl_half>(data), ElementsAre(0x4000));
}

TEST_P(AbsentFeatures, Images) {
  WEFT_NEEDS(!has("__opencl_c_images"));
  for (const cl_device_info name :
       {CL_DEVICE_IMAGE_SUPPORT, CL_DEVICE_MAX_READ_IMAGE_ARGS, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS,
        CL_DEVICE_MAX_SAMPLERS, CL_DEVICE_IMAGE_PITCH_ALIGNMENT})
    EXPECT_EQ(device_info<cl_uint>(name), 0U) << std::hex << name;
  for (const cl_device_info name : {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_DEPTH,
                                    CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE})
    EXPECT_EQ(device_info<size_t>(name), 0U) << std::hex << name;
  cl_uint formats = 1;
  check(clGetSupportedImageFormats(context(), 0, CL_MEM_OBJECT_IMAGE2D, 0, nullptr, &formats));
  EXPECT_EQ(formats, 0U);
  const cl_image_desc shape = flat(1, 1);
  EXPECT_REFUSED(status_of(clCreateImage, context(), 0, &rgba_bytes, &shape, nullptr), CL_INVALID_OPERATION);
  EXPECT_REFUSED(status_of(clCreateSamplerWithProperties, context(), nullptr), CL_INVALID_OPERATION);
  for (const char* options : {"", version_3})
    EXPECT_THAT(try_build("kernel void k(read_only image2d_t image) {}", options).log,
                HasSubstr("__opencl_c_images"));
}

TEST_P(AbsentFeatures, SharedVirtualMemory) {
  WEFT_NEEDS(!has_svm());
  EXPECT_REFUSED(clSVMAlloc(context(), 0, 4, 0), nullptr);
  int values[2]{};
  void* list[] = {values};
  EXPECT_REFUSED(clEnqueueSVMMemcpy(queue(), CL_TRUE, &values[0], &values[1], 4, 0, nullptr, nullptr),
                 CL_INVALID_OPERATION);
  EXPECT_REFUSED(clEnqueueSVMMemFill(queue(), &values[0], &values[1], 4, 4, 0, nullptr, nullptr),
                 CL_INVALID_OPERATION);
  EXPECT_REFUSED(clEnqueueSVMMap(queue(), CL_TRUE, CL_MAP_READ, values, 4, 0, nullptr, nullptr),
                 CL_INVALID_OPERATION);
  EXPECT_REFUSED(clEnqueueSVMUnmap(queue(), values, 0, nullptr, nullptr), CL_INVALID_OPERATION);
  EXPECT_REFUSED(
      clEnqueueSVMMigrateMem(queue(), 1, const_cast<const void**>(list), nullptr, 0, 0, nullptr, nullptr),
      CL_INVALID_OPERATION);
  EXPECT_REFUSED(clEnqueueSVMFree(queue(), 1, list, nullptr, nullptr, 0, nullptr, nullptr),
                 CL_INVALID_OPERATION);
  EXPECT_REFUSED(clSetKernelArgSVMPointer(append_digit(), 0, values), CL_INVALID_OPERATION);
  EXPECT_REFUSED(clSetKernelExecInfo(append_digit(), CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof list, list),
                 CL_INVALID_OPERATION);
}

TEST_P(AbsentFeatures, UnifiedSharedMemory) {
  WEFT_NEEDS(!has("cl_intel_unified_shared_memory"));
  constexpr Offered<void*(cl_context, const cl_properties*, size_t, cl_uint, cl_int*)> allocate{
      "clHostMemAllocINTEL"};
  EXPECT_REFUSED(status_of(allocate, context(), nullptr, 4, 0), CL_INVALID_OPERATION);
  EXPECT_EQ(clGetDeviceInfo(device(), CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, 0, nullptr, nullptr),
            CL_INVALID_VALUE);
}

TEST_P(AbsentFeatures, Pipes) {
  WEFT_NEEDS(!has("__opencl_c_pipes"));
  EXPECT_FALSE(device_info<cl_bool>(CL_DEVICE_PIPE_SUPPORT));
  EXPECT_REFUSED(status_of(clCreatePipe, context(), 0, 4, 16, nullptr), CL_INVALID_OPERATION);
}

TEST_P(AbsentFeatures, DeviceSideEnqueue) {
  WEFT_NEEDS(!has("__opencl_c_device_enqueue"));
  EXPECT_EQ(device_info<cl_bitfield>(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES), 0U);
  EXPECT_REFUSED(clSetDefaultDeviceCommandQueue(context(), device(), queue()), CL_INVALID_OPERATION);
  const cl_queue_properties on_device[] = {CL_QUEUE_PROPERTIES,
                                           CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  EXPECT_REFUSED(status_of(clCreateCommandQueueWithProperties, context(), device(), on_device),
                 CL_INVALID_QUEUE_PROPERTIES);
}

TEST_P(AbsentFeatures, NativeKernels) {
  WEFT_NEEDS(!has_native_kernels());
  EXPECT_REFUSED(clEnqueueNativeKernel(
                     queue(), [](void*) CL_CALLBACK {}, nullptr, 0, 0, nullptr, nullptr, 0, nullptr, nullptr),
                 CL_INVALID_OPERATION);
}

TEST_P(AbsentFeatures, SubGroupSizes) {
  for (size_t size = 1; size <= 256; size *= 2) {
    const BuildResult result = try_build("__attribute__((intel_reqd_sub_group_size(" + std::to_string(size) +
                                         "))) kernel void k() {}");
    EXPECT_EQ(result.status, has_sub_group_size(size) ? CL_SUCCESS : CL_BUILD_PROGRAM_FAILURE) << size;
    if (result.status != CL_SUCCESS)
      EXPECT_THAT(result.log, HasSubstr("sub-groups of " + std::to_string(size)));
  }
}

}  // namespace
}  // namespace weft::test
