// Tests kernel objects and their arguments.
#include "fixture.h"

namespace weft::test {
namespace {

class Kernels : public Api {};
WEFT_ON_EVERY_DEVICE(Kernels);

constexpr const char* plain_arguments = "kernel void k(global int* buffer, int value, local int* scratch) {}";

TEST_P(Kernels, AnswerQueriesAndRetainTheirProgram) {
  const Kernel made = kernel_of(plain_arguments);
  EXPECT_EQ(info_text(clGetKernelInfo, made, CL_KERNEL_FUNCTION_NAME), "k");
  EXPECT_EQ(info<cl_uint>(clGetKernelInfo, made, CL_KERNEL_NUM_ARGS), 3U);
  EXPECT_EQ(info<cl_context>(clGetKernelInfo, made, CL_KERNEL_CONTEXT), context());
  const auto program = info<cl_program>(clGetKernelInfo, made, CL_KERNEL_PROGRAM);
  EXPECT_EQ(info_text(clGetProgramInfo, program, CL_PROGRAM_SOURCE), plain_arguments);
  EXPECT_REFUSED(clGetKernelArgInfo(made, 3, CL_KERNEL_ARG_NAME, 0, nullptr, nullptr), CL_INVALID_ARG_INDEX);
  EXPECT_REFUSED(clGetKernelWorkGroupInfo(made, nullptr, CL_KERNEL_GLOBAL_WORK_SIZE, 0, nullptr, nullptr),
                 CL_INVALID_VALUE);
}

TEST_P(Kernels, ArgumentNamesNeedTheKernelArgInfoOption) {
  EXPECT_EQ(
      info_text(clGetKernelArgInfo, kernel_of(plain_arguments, "-cl-kernel-arg-info"), 1, CL_KERNEL_ARG_NAME),
      "value");
  EXPECT_REFUSED(clGetKernelArgInfo(kernel_of(plain_arguments), 1, CL_KERNEL_ARG_NAME, 0, nullptr, nullptr),
                 CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
}

TEST_P(Kernels, AreCreatedByNameOrAllAtOnce) {
  const Program program = build("kernel void a() {} void helper() {} kernel void b() {}");
  EXPECT_REFUSED(status_of(clCreateKernel, program, "helper"), CL_INVALID_KERNEL_NAME);
  EXPECT_REFUSED(status_of(clCreateKernel, program, nullptr), CL_INVALID_VALUE);
  std::array<cl_kernel, 2> all{};
  EXPECT_REFUSED(clCreateKernelsInProgram(program, 1, all.data(), nullptr), CL_INVALID_VALUE);
  check(clCreateKernelsInProgram(program, 2, all.data(), nullptr));
  const auto name = [](cl_kernel made) {
    return info_text(clGetKernelInfo, Kernel(made), CL_KERNEL_FUNCTION_NAME);
  };
  EXPECT_THAT((std::array{name(all[0]), name(all[1])}), UnorderedElementsAre("a", "b"));
}

TEST_P(Kernels, RefuseArgumentsOfTheWrongSizeOrKind) {
  const Kernel made = kernel_of(plain_arguments);
  const Memory data = buffer<int>(1);
  const cl_long value = 8;
  EXPECT_REFUSED(clSetKernelArg(made, 3, 4, &value), CL_INVALID_ARG_INDEX);
  EXPECT_REFUSED(clSetKernelArg(made, 0, 2, data.address()), CL_INVALID_ARG_SIZE);
  EXPECT_REFUSED(clSetKernelArg(made, 0, sizeof(cl_mem), &value), CL_INVALID_MEM_OBJECT);
  EXPECT_REFUSED(clSetKernelArg(made, 1, 8, &value), CL_INVALID_ARG_SIZE);
  EXPECT_REFUSED(clSetKernelArg(made, 1, 4, nullptr), CL_INVALID_ARG_VALUE);
  EXPECT_REFUSED(clSetKernelArg(made, 2, 4, &value), CL_INVALID_ARG_VALUE);
  EXPECT_REFUSED(try_run(made, {{1}}), CL_INVALID_KERNEL_ARGS);
}

TEST_P(Kernels, RefuseWrongImagesAndSamplers) {
  WEFT_NEEDS(has("__opencl_c_images"));
  const Kernel made = kernel_of("kernel void k(read_only image2d_t image, sampler_t sampler) {}");
  const Memory data = buffer<int>(1);
  EXPECT_REFUSED(clSetKernelArg(made, 0, sizeof(cl_mem), data.address()), CL_INVALID_MEM_OBJECT);
  EXPECT_REFUSED(clSetKernelArg(made, 1, sizeof(cl_sampler), data.address()), CL_INVALID_SAMPLER);
  EXPECT_REFUSED(clSetKernelArg(made, 1, sizeof(cl_sampler), nullptr), CL_INVALID_SAMPLER);

  const cl_image_format format = {CL_RGBA, CL_FLOAT};
  const Memory write_only(create(clCreateImage2D, context(), CL_MEM_WRITE_ONLY, &format, 1, 1, 0, nullptr));
  EXPECT_REFUSED(clSetKernelArg(made, 0, sizeof(cl_mem), write_only.address()), CL_INVALID_ARG_VALUE);
  EXPECT_REFUSED(try_run(made, {{1}}), CL_INVALID_KERNEL_ARGS);
}

TEST_P(Kernels, AcceptANullHandleOrANullValueForABuffer) {
  const Kernel made = kernel_of(R"(
    kernel void k(global int* out, global int* a, constant int* b) { *out = (a == 0) + 2 * (b == 0); })");
  const Memory out = buffer<int>(1);
  run(made, {{1}}, out, out, Memory());
  EXPECT_THAT(read<int>(out), ElementsAre(2));
  check(clSetKernelArg(made, 1, sizeof(cl_mem), nullptr));
  EXPECT_EQ(try_run(made, {{1}}), CL_COMPLETE);
  EXPECT_THAT(read<int>(out), ElementsAre(3));
}

/// Leaves 11 in `a`, or 12 if `b` is the same memory.
constexpr const char* writes_both_arguments = R"(
    kernel void k(global int* a, global int* b) {
      size_t i = get_global_id(0);
      a[i] = 1;
      b[i] = 2;
      a[i] += 10;
    })";

TEST_P(Kernels, BufferArgumentsMayAlias) {
  const Kernel made = kernel_of(writes_both_arguments);
  const Memory a = buffer<int>(64), b = buffer<int>(64);
  run(made, {{64}}, a, b);
  EXPECT_THAT(read<int>(a), Each(11));
  run(made, {{64}}, a, a);
  EXPECT_THAT(read<int>(a), Each(12));
  run(made, {{64}}, b, sub_buffer(b, 0, 256));
  EXPECT_THAT(read<int>(b), Each(12));
}

TEST_P(Kernels, MayBeGivenOneSvmPointerTwice) {
  WEFT_NEEDS(has_svm(CL_DEVICE_SVM_FINE_GRAIN_BUFFER));
  const Kernel made = kernel_of(writes_both_arguments);
  run(made, {{64}}, buffer<int>(64), buffer<int>(64));
  auto* shared = static_cast<int*>(clSVMAlloc(context(), CL_MEM_SVM_FINE_GRAIN_BUFFER, 64 * sizeof(int), 0));
  run(made, {{64}}, SvmPointer{shared}, SvmPointer{shared});
  EXPECT_THAT(std::vector(shared, shared + 64), Each(12));
  clSVMFree(context(), shared);
}

TEST_P(Kernels, ClonesCopyTheArgumentsAndAreThenIndependent) {
  const Memory data = buffer<int>(1);
  const Kernel original = append_digit();
  set_arguments(original, data, 1);
  const Kernel clone(create(clCloneKernel, original));
  set_arguments(original, data, 2);
  launch(clone, {{1}});
  launch(original, {{1}});
  EXPECT_THAT(read<int>(data), ElementsAre(12));
}

TEST_P(Kernels, ALaunchWithAReleasedArgumentIsRefused) {
  const Kernel made = append_digit();
  set_arguments(made, buffer<int>(1), 1);
  EXPECT_REFUSED(try_run(made, {{1}}), CL_INVALID_KERNEL_ARGS);
}

TEST_P(Kernels, MayUseAllLocalMemoryAndNoMore) {
  const Kernel made = kernel_of(R"(
    kernel void k(global int* out, local char* first, local long16* second, int last) {
      first[0] = 1;
      second[0] = second[last] = 2;
      barrier(CLK_LOCAL_MEM_FENCE);
      *out = first[0] + second[last].sf + (ulong)second % sizeof(long16);
    })");
  const auto all = static_cast<size_t>(device_info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE));
  const Memory out = buffer<int>(1);
  run(made, {{1}}, out, LocalBytes{1}, LocalBytes{all - 128}, static_cast<int>(all / 128 - 2));
  EXPECT_THAT(read<int>(out), ElementsAre(3));
  EXPECT_GE(info<cl_ulong>(clGetKernelWorkGroupInfo, made, device(), CL_KERNEL_LOCAL_MEM_SIZE), all - 127);
  for (const size_t size : {all, SIZE_MAX}) {
    set_arguments(made, out, LocalBytes{1}, LocalBytes{size});
    EXPECT_REFUSED(try_run(made, {{1}}), CL_OUT_OF_RESOURCES);
  }
}

TEST_P(Kernels, NativeKernelsGetCopiedArgumentsWithBuffersAsPointers) {
  WEFT_NEEDS(has_native_kernels());
  struct Arguments {
    int value;
    void* buffer;
  };
  const Memory data = buffer_of({1, 2});
  Arguments arguments{7, data};
  const void* place = &arguments.buffer;
  const auto store = [](void* copy) CL_CALLBACK {
    const auto& [value, buffer] = *static_cast<Arguments*>(copy);
    static_cast<int*>(buffer)[1] += value;
  };
  const Event gate = user_event();
  check(clEnqueueNativeKernel(queue(), store, &arguments, sizeof arguments, 1, data.address(), &place, 1,
                              gate.address(), nullptr));
  arguments.value = 0;
  complete(gate);
  EXPECT_THAT(read<int>(data), ElementsAre(1, 9));
  EXPECT_EQ(arguments.buffer, data.get());

  EXPECT_REFUSED(
      clEnqueueNativeKernel(queue(), nullptr, nullptr, 0, 0, nullptr, nullptr, 0, nullptr, nullptr),
      CL_INVALID_VALUE);
  EXPECT_REFUSED(
      clEnqueueNativeKernel(queue(), store, &arguments, 0, 0, nullptr, nullptr, 0, nullptr, nullptr),
      CL_INVALID_VALUE);
}

}  // namespace
}  // namespace weft::test
