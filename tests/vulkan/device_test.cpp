// What is particular to a Vulkan device. The other folders' tests run on it too.
#include <numeric>

#include "harness/every_device.h"
#include "harness/programs.h"
#include "support/text.h"

namespace weft::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

class VulkanGpus : public EveryDevice {
  void SetUp() override { WEFT_NEEDS(is_vulkan()); }
};
WEFT_ON_EVERY(GPU, VulkanGpus);

TEST_P(VulkanGpus, TakeMoreArgumentsThanFitInPushConstants) {
  struct Many {
    cl_uchar first;
    cl_uint words[50];
  } many{3};
  std::iota(std::begin(many.words), std::end(many.words), 1);
  for (const char* loop : {"#pragma unroll", "#pragma nounroll"}) {
    const Memory out = buffer<cl_uint>(1);
    run(kernel_of(concat(
            "typedef struct { uchar first; uint words[50]; } Many;\n"
            "kernel void k(global uint* out, Many many, ushort last) { uint sum = many.first + last;\n",
            loop, "\nfor (int i = 0; i < 50; ++i) sum += many.words[i] * (i + 1); *out = sum; }")),
        {{1}}, out, many, cl_ushort{1000});
    EXPECT_THAT(read<cl_uint>(out), ElementsAre(1003 + 50 * 51 * 101 / 6)) << loop;
  }
}

TEST_P(VulkanGpus, RunMoreGroupsThanOneDispatchCan) {
  constexpr size_t groups = 140'000;
  const Memory out = buffer<cl_uint>(groups);
  run(kernel_of("kernel void k(global uint* out) { local uint id; id = get_group_id(1); "
                "barrier(CLK_LOCAL_MEM_FENCE); out[get_global_id(1)] = id; }"),
      {{1, groups}, {1, 1}}, out);
  std::vector<cl_uint> expected(groups);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(read<cl_uint>(out), expected);
}

TEST_P(VulkanGpus, RunNoWorkItemBeyondAnySize) {
  const Kernel kernel = kernel_of(
      "kernel void k(global uint* n) { atomic_add(n, 1 + get_global_id(0) + 100 * get_global_id(2)); }");
  for (size_t x = 1; x < 300; x += x / 2 + 1) {
    for (const size_t z : {1, 3, 9}) {
      const Memory sum = buffer_of<cl_uint>({0});
      run(kernel, {{x, 5, z}}, sum);
      EXPECT_THAT(read<cl_uint>(sum), ElementsAre(5 * (z * x * (x + 1) / 2 + 100 * x * z * (z - 1) / 2)))
          << x << " " << z;
    }
  }
}

TEST_P(VulkanGpus, FollowPointersBetweenConstants) {
  const Memory out = buffer_of({1, 0});
  run(kernel_of(R"(
        constant short squares[] = {0, 1, 4, 9}, cubes[] = {0, 1, 8, 27};
        constant struct { char skip; constant short* table; } rows[] = {{1, squares + 1}, {2, cubes + 1}};
        kernel void k(global int* x) { int i = x[get_global_id(0)]; x[get_global_id(0)] = rows[i].table[rows[i].skip]; })"),
      {{2}}, out);
  EXPECT_THAT(read<int>(out), ElementsAre(27, 4));
}

TEST_P(VulkanGpus, TellANullLocalPointerFromTheFirstVariable) {
  const Memory out = buffer_of({0, 1});
  run(kernel_of(R"(kernel void k(global int* x) {
        local int first;
        local int* volatile chosen = x[get_global_id(0)] ? &first : NULL;
        int* generic_one = chosen;
        x[get_global_id(0)] = (chosen != NULL) + 2 * (generic_one != NULL) + 4 * (to_local(generic_one) == &first);
      })",
                "-cl-std=CL3.0"),
      {{2}}, out);
  EXPECT_THAT(read<int>(out), ElementsAre(0, 7));
}

TEST_P(VulkanGpus, KeepTheAddressOfALocalVariableInMemory) {
  const Memory out = buffer_of({0});
  run(kernel_of(R"(kernel void k(global int* x) {
        local int slot;
        volatile struct { int* p; } holder = {&slot};
        *holder.p = 9;
        *x = slot;
      })",
                "-cl-std=CL3.0"),
      {{1}}, out);
  EXPECT_THAT(read<int>(out), ElementsAre(9));
}

TEST_P(VulkanGpus, KeepNeighbouringBytesThatOtherItemsWrite) {
  const Memory out = buffer<cl_uchar>(64);
  run(kernel_of(R"(kernel void k(global uchar* out) {
        local uchar bytes[64];
        bytes[get_local_id(0)] = 200 - get_local_id(0);
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_local_id(0)] = bytes[63 - get_local_id(0)];
      })"),
      {{64}, {64}}, out);
  std::vector<cl_uchar> expected(64);
  std::iota(expected.begin(), expected.end(), 137);
  EXPECT_EQ(read<cl_uchar>(out), expected);
}

TEST_P(VulkanGpus, ReverseNarrowIntegers) {
  for (const char* options : {"-cl-std=CL3.0", "-cl-std=CL3.0 -cl-opt-disable"}) {
    const Memory data = buffer_of(std::vector<cl_ushort>(6, 0x1234));
    run(kernel_of(R"(kernel void k(global ushort* x) {
          x[0] = x[0] << 8 | x[0] >> 8;
          x[1] = rotate(x[1], (ushort)8);
          x[2] = as_ushort(as_uchar2(x[2]).yx);
          x[3] = bit_reverse(x[3]);
          x[4] = all((int2)(x[4], x[5]) == 0x1234);
          uchar b = x[5];
          b = (b & 0xf0) >> 4 | (b & 0x0f) << 4;
          b = (b & 0xcc) >> 2 | (b & 0x33) << 2;
          *(global uchar*)(x + 5) = (b & 0xaa) >> 1 | (b & 0x55) << 1;
        })",
                  options),
        {{1}}, data);
    EXPECT_THAT(read<cl_ushort>(data), ElementsAre(0x3412, 0x3412, 0x3412, 0x2c48, 1, 0x122c)) << options;
  }
}

TEST_P(VulkanGpus, DoNotReadPastTheEndOfAList) {
  const Memory nodes = buffer<cl_ulong>(4);
  run(kernel_of("kernel void k(global ulong* n) { n[0] = (ulong)(n + 2); n[1] = 5; n[2] = 0; n[3] = 6; }"),
      {{1}}, nodes);
  const Memory out = buffer<cl_ulong>(8);
  run(kernel_of(R"(kernel void k(global ulong* out, global ulong* node) {
        ulong sum = 0;
        for (; node; node = (global ulong*)node[0]) sum += node[1];
        out[get_global_id(0)] = sum;
      })",
                "-cl-opt-disable"),
      {{8}}, out, nodes);
  EXPECT_THAT(read<cl_ulong>(out), Each(11));
}

TEST_P(VulkanGpus, NameTheFeatureThatAKernelLacks) {
  WEFT_NEEDS(!has("cl_khr_fp64"));
  EXPECT_THAT(try_build("kernel void k(global double* x) { *x += 1; }").log, HasSubstr("cl_khr_fp64"));
}

TEST_P(VulkanGpus, RefuseLocalMemoryThatTheCollectivesNeed) {
  const Kernel kernel = kernel_of(
      "kernel void k(global int* x, local int* all) { *all = 1; *x = work_group_reduce_add(*all); }",
      "-cl-std=CL3.0");
  const Memory out = buffer<int>(1);
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), out.address()));
  check(clSetKernelArg(kernel, 1, info<cl_ulong>(clGetDeviceInfo, device(), CL_DEVICE_LOCAL_MEM_SIZE),
                       nullptr));
  EXPECT_EQ(try_run(kernel, {{8}, {8}}), CL_OUT_OF_RESOURCES);
  EXPECT_THAT(last_reason(), HasSubstr("local memory"));
}

TEST_P(VulkanGpus, CopyButDoNotComputeWithTheSvmOfTheContextsCpu) {
  const std::array devices{device(), weft_devices(CL_DEVICE_TYPE_CPU).front()};
  const Context both(create(clCreateContext, nullptr, 2, devices.data(), nullptr, nullptr));
  const Queue gpu(create(clCreateCommandQueueWithProperties, both, device(), nullptr));
  auto* shared = static_cast<int*>(clSVMAlloc(both, 0, 2 * sizeof(int), 0));
  {
    const Memory over(create(clCreateBuffer, both, CL_MEM_USE_HOST_PTR, 2 * sizeof(int), shared));
    const Memory own(create(clCreateBuffer, both, 0, sizeof(int), nullptr));
    const int seven = 7;
    check(clEnqueueFillBuffer(gpu, over, &seven, sizeof seven, 0, sizeof seven, 0, nullptr, nullptr));
    check(clEnqueueCopyBuffer(gpu, over, own, 0, 0, sizeof seven, 0, nullptr, nullptr));
    check(clEnqueueCopyBuffer(gpu, own, over, 0, sizeof seven, sizeof seven, 0, nullptr, nullptr));
    check(clFinish(gpu));
    EXPECT_THAT(std::span(shared, 2), Each(7));

    const char* source = "kernel void k(global int* x) { *x = 1; }";
    const Program program(create(clCreateProgramWithSource, both, 1, &source, nullptr));
    check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    const Kernel kernel(create(clCreateKernel, program, "k"));
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), over.address()));
    EXPECT_EQ(clEnqueueTask(gpu, kernel, 0, nullptr, nullptr), CL_INVALID_OPERATION);
    check(clSetKernelArgSVMPointer(kernel, 0, shared));
    EXPECT_EQ(clEnqueueTask(gpu, kernel, 0, nullptr, nullptr), CL_INVALID_OPERATION);
  }
  clSVMFree(both, shared);
}

}  // namespace
}  // namespace weft::test
