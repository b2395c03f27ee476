// Tests the facts about a launch that the compiler may assume (see Specialization). Most tests first launch a
// kernel with arguments for which a fact holds, and then with arguments for which it does not.
#include "../extensions/command_buffers.h"

namespace weft::test {
namespace {

class LaunchFacts : public recording::CommandBuffers {
 protected:
  /// Returns a kernel that stores 2 in `*out` if `a` aliases `b + offset`, and 1 otherwise. It has already
  /// run once with disjoint buffers.
  Kernel alias_probe() const {
    Kernel probe = kernel_of(R"(kernel void k(global int* out, global int* a, global int* b, int offset) {
        *a = 1; b[offset] = 2; *out = *a; })");
    run(probe, {{1}}, out_, buffer<int>(1), buffer<int>(1), 0);
    EXPECT_EQ(outcome(), 1);
    return probe;
  }
  int outcome() const { return read<int>(out_)[0]; }

  const Memory out_ = buffer<int>(1);
};
WEFT_ON_EVERY_DEVICE(LaunchFacts);

TEST_P(LaunchFacts, ASubBufferOverlapsItsParentAndItsSiblings) {
  const Kernel probe = alias_probe();
  const Memory whole = buffer<char>(3 * alignment());
  const Memory high = sub_buffer(whole, alignment(), 2 * alignment());
  for (const Memory& low : {whole, sub_buffer(whole, 0, alignment() + sizeof(int))}) {
    run(probe, {{1}}, out_, high, low, static_cast<int>(alignment() / sizeof(int)));
    EXPECT_EQ(outcome(), 2);
  }
}

TEST_P(LaunchFacts, ABufferOverSvmAliasesSvmPointersAndOtherBuffers) {
  WEFT_NEEDS(has_svm());
  const Kernel probe = alias_probe();
  auto* shared = static_cast<int*>(clSVMAlloc(context(), 0, 8, 0));
  {
    const Memory whole = new_buffer(CL_MEM_USE_HOST_PTR, 8, shared);
    run(probe, {{1}}, out_, SvmPointer{shared + 1}, whole, 1);
    EXPECT_EQ(outcome(), 2);
    run(probe, {{1}}, out_, new_buffer(CL_MEM_USE_HOST_PTR, 4, shared + 1), whole, 1);
    EXPECT_EQ(outcome(), 2);
  }
  clSVMFree(context(), shared);
}

TEST_P(LaunchFacts, AnUpdateMayMakeTheArgumentsOfARecordedLaunchOverlap) {
  const Kernel probe = alias_probe();
  const Memory a = buffer<int>(1), b = buffer<int>(1);
  set_arguments(probe, out_, a, b, 0);
  const recording::Command command = record(probe, 1);
  record(probe, 0);
  check(recording::finalize(commands_));
  for (int i = 0; i < 3; ++i) check(enqueue());
  EXPECT_EQ(outcome(), 1);
  const recording::Value same{2, sizeof(cl_mem), a.address()};
  const recording::Change overlap{.command = command, .argument_count = 1, .arguments = &same};
  check(change({&overlap}));
  for (int i = 0; i < 3; ++i) {
    check(enqueue());
    EXPECT_EQ(outcome(), 2);
  }
}

TEST_P(LaunchFacts, AnSvmPointerMayPointToAVariableOfTheProgram) {
  WEFT_NEEDS(has_svm(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM));
  const Program program = build(R"(
      global int variable, seen;
      kernel void tell(global ulong* out) { out[0] = (size_t)&variable; out[1] = seen; }
      kernel void probe(global int* pointer) { variable = 1; *pointer = 2; seen = variable; })",
                                version_3);
  const Memory reported = buffer<cl_ulong>(2);
  run(kernel(program, "tell"), {{1}}, reported);
  const auto address = static_cast<uintptr_t>(read<cl_ulong>(reported)[0]);
  run(kernel(program, "probe"), {{1}}, SvmPointer{reinterpret_cast<void*>(address)});
  run(kernel(program, "tell"), {{1}}, reported);
  EXPECT_EQ(read<cl_ulong>(reported)[1], 2U);
}

TEST_P(LaunchFacts, APointerNeedBeAlignedOnlyForItsType) {
  WEFT_NEEDS(has_svm());
  const Kernel add = kernel_of(
      "kernel void k(global int* x) { x += 4 * get_global_id(0); for (int i = 0; i < 4; ++i) x[i] += i; }");
  auto* shared = static_cast<int*>(clSVMAlloc(context(), CL_MEM_SVM_FINE_GRAIN_BUFFER, 260 * sizeof(int), 0));
  for (const int offset : {0, 1, 2, 3}) {
    std::fill_n(shared, 260, 0);
    run(add, {{64}}, SvmPointer{shared + offset});
    for (int i = 0; i < 256; ++i) ASSERT_EQ(shared[offset + i], i % 4) << offset;
  }
  clSVMFree(context(), shared);
}

TEST_P(LaunchFacts, GlobalIdsMayCross32BitLimits) {
  const Kernel store_ids = kernel_of(
      "kernel void k(global ulong* x) { x[get_global_id(0) - get_global_offset(0)] = get_global_id(0); }");
  const Memory ids = buffer<cl_ulong>(64);
  for (const uint64_t edge : {uint64_t{64}, uint64_t{1} << 30, uint64_t{1} << 31, uint64_t{1} << 32}) {
    if (static_cast<size_t>(edge) != edge) continue;
    run(store_ids, {{64}, {}, {static_cast<size_t>(edge - 33)}}, ids);
    const std::vector<cl_ulong> got = read<cl_ulong>(ids);
    for (size_t i = 0; i < got.size(); ++i) ASSERT_EQ(got[i], edge - 33 + i);
  }
}

}  // namespace
}  // namespace weft::test
