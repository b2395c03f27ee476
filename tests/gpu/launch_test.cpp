// Tests that launches keep OpenCL's semantics where CUDA has different limits or rules.
#include <atomic>

#include "harness/every_device.h"

namespace weft::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

class GpuLaunches : public EveryDevice {};
WEFT_ON_EVERY(GPU, GpuLaunches);

TEST_P(GpuLaunches, MayExceedCudasGridLimits) {
  const Kernel kernel =
      kernel_of("kernel void k(global int* x) { x[get_group_id(1) + get_group_id(2)] += 1; }");
  constexpr size_t groups = 140'000;
  const Memory counts = buffer<int>(groups);
  run(kernel, {{1, groups, 1}, {1, 1, 1}}, counts);
  run(kernel, {{1, 1, groups}, {1, 1, 1}}, counts);
  EXPECT_THAT(read<int>(counts), Each(2));
}

TEST_P(GpuLaunches, ThatShareAnEventReleaseTheirBuffersAndKeepTheQueueInOrder) {
  const Kernel kernel = kernel_of("kernel void k(global int* x) { *x = 1; }");
  const auto count = [](cl_mem, void* counter) { ++*static_cast<std::atomic<int>*>(counter); };
  std::atomic<int> destroyed = 0;
  const Memory kept = buffer<int>(1);
  const size_t one = 1;
  for (int round = 0; round < 50; ++round) {
    const Memory data = buffer<int>(1);
    check(clSetMemObjectDestructorCallback(data, count, &destroyed));
    set_arguments(kernel, data);
    for (int launch = 0; launch < 3; ++launch)
      check(clEnqueueNDRangeKernel(queue(), kernel, 1, nullptr, &one, nullptr, 0, nullptr, nullptr));
    check(clEnqueueFillBuffer(queue(), kept, &round, sizeof round, 0, sizeof round, 0, nullptr, nullptr));
  }
  check(clFinish(queue()));
  EXPECT_EQ(destroyed, 50);
  EXPECT_THAT(read<int>(kept), ElementsAre(49));
}

TEST_P(GpuLaunches, LargeEnoughForFusionKeepEachGroupsLocalMemoryApart) {
  const Kernel kernel = kernel_of(R"(
    kernel void reverse(global uint* x) {
      local uint held[64];
      held[get_local_id(0)] = get_global_id(0);
      barrier(CLK_LOCAL_MEM_FENCE);
      x[get_global_id(0)] = held[63 - get_local_id(0)];
    })");
  constexpr uint32_t items = 64 * 65'537;  // No number of fused groups divides the groups.
  std::vector<uint32_t> reversed(items);
  for (uint32_t i = 0; i < items; ++i) reversed[i] = i ^ 63;
  for (int round = 0; round < 20; ++round) {  // The specialised variant arrives after a few launches.
    const Memory data = buffer<cl_uint>(items);
    run(kernel, {{items}, {64}}, data);
    ASSERT_TRUE(read<cl_uint>(data) == reversed) << round;
  }
}

TEST_P(GpuLaunches, KeepIdsBeyond32Bits) {
  const Kernel kernel =
      kernel_of("kernel void k(global ulong* x) { x[get_local_id(0)] = get_global_id(0); }");
  const Memory ids = buffer<cl_ulong>(2);
  run(kernel, {{2}, {2}, {UINT32_MAX}}, ids);
  EXPECT_THAT(read<cl_ulong>(ids), ElementsAre(0xffffffff, 0x100000000));
}

TEST_P(GpuLaunches, TheLargestWorkGroupRunsUnderRegisterPressure) {
  const Kernel kernel = kernel_of(R"(
    kernel void k(global uint* x) {
      uint held[120], sum = 0;
      for (int i = 0; i < 120; ++i) held[i] = ((volatile global uint*)x)[0] + i;
      barrier(CLK_GLOBAL_MEM_FENCE);
      for (int i = 0; i < 120; ++i) sum += held[i] * ((volatile global uint*)x)[0];
      x[1 + get_local_id(0)] = sum;
    })");
  const auto items = info<size_t>(clGetKernelWorkGroupInfo, kernel, device(), CL_KERNEL_WORK_GROUP_SIZE);
  const Memory sums = buffer_of(std::vector<cl_uint>(items + 1, 1));
  run(kernel, {{items}, {items}}, sums);
  EXPECT_THAT(read<cl_uint>(sums), testing::Contains(120 * 121 / 2).Times(static_cast<int>(items)));
}

TEST_P(GpuLaunches, TooMuchPrivateMemoryIsRefusedAndTheDeviceStaysUsable) {
  const Memory data = buffer_of({1, 2});
  const Kernel large =
      kernel_of("kernel void k(global int* x) { volatile int a[1 << 20]; a[x[0]] = 1; x[1] = a[x[1]]; }");
  set_arguments(large, data);
  EXPECT_EQ(try_run(large, {{1}}), CL_OUT_OF_RESOURCES);
  EXPECT_THAT(last_reason(), testing::AnyOf(HasSubstr("private memory"), HasSubstr("kernel")));
  run(kernel_of("kernel void k(global int* x) { x[1] = 5; }"), {{1}}, data);
  EXPECT_THAT(read<int>(data), ElementsAre(1, 5));
}

TEST_P(GpuLaunches, LocalPointersAreAlignedAndDistinctFromNull) {
  const Kernel kernel = kernel_of(R"(
    kernel void k(global ulong* out, local long16* first) {
      local int* volatile none = 0;
      int* generic_none = none;
      vstore4((ulong4)((ulong)first % 128, first != 0, generic_none == 0, work_group_reduce_add(1)), 0, out);
    })",
                                  "-cl-std=CL3.0");
  const Memory out = buffer<cl_ulong>(4);
  run(kernel, {{40}, {40}}, out, LocalBytes{128});
  EXPECT_THAT(read<cl_ulong>(out), ElementsAre(0, 1, 1, 40));
}

TEST_P(GpuLaunches, AKernelWithAWorkGroupFenceKeepsItsLocalSize) {
  // A work-item tries each cell's lock once. If it gets the lock and the cell is free, it claims the cell.
  const Kernel kernel = kernel_of(R"(kernel void k(global atomic_flag* locks, global int* claims, int count) {
      for (int cell = 0, is_done = 0; cell < count && !is_done; ++cell) {
        if (atomic_flag_test_and_set_explicit(locks + cell, memory_order_relaxed, memory_scope_work_group)) continue;
        atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, memory_scope_work_group);
        is_done = claims[cell] == 0;
        if (is_done) claims[cell] = 1;
        atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_work_group);
        atomic_flag_clear_explicit(locks + cell, memory_order_relaxed, memory_scope_work_group);
      } })",
                                  "-cl-std=CL3.0");
  const Memory claims = buffer<int>(1024);
  run(kernel, {{1024}, {1024}}, buffer<int>(1024), claims, 1024);
  EXPECT_THAT(read<int>(claims), testing::Each(1));
}

}  // namespace
}  // namespace weft::test
