// Tests program-scope variables and the generic address space.
#include "harness/every_device.h"

namespace weft::test {
namespace {

using testing::ElementsAre;

class Variables : public EveryDevice {
 protected:
  Program build_3(const std::string& source) const { return build(source, "-cl-std=CL3.0"); }

  std::vector<int> results_of(cl_program program, const char* name, size_t count,
                              const Range& range = {{1}}) const {
    const Memory out = buffer<int>(count);
    run(kernel(program, name), range, out);
    return read<int>(out);
  }
};
WEFT_ON_EVERY_DEVICE(Variables);

constexpr const char* counter = R"(
  global int count = 5;
  kernel void add(global int* out) { atomic_inc(&count); }
  kernel void get(global int* out) { static int calls; out[0] = count; out[1] = ++calls; })";

TEST_P(Variables, AreSharedByAllKernelsAndLaunchShapes) {
  const Program program = build_3(counter);
  results_of(program, "add", 1, {{64}, {16}});
  results_of(program, "add", 1, {{30}, {3}});
  EXPECT_THAT(results_of(program, "get", 2), ElementsAre(99, 1));
  EXPECT_THAT(results_of(program, "get", 2), ElementsAre(99, 2));
}

TEST_P(Variables, HonourTheAlignedAttribute) {
  const Program program = build_3(R"(
    global int wide[4] __attribute__((aligned(8192)));
    kernel void get(global int* out) { volatile uintptr_t address = (uintptr_t)wide; *out = address % 8192 + 1; })");
  EXPECT_THAT(results_of(program, "get", 1), ElementsAre(1));
}

TEST_P(Variables, BelongToOneProgram) {
  const Program first = build_3(counter);
  results_of(first, "add", 1);
  EXPECT_THAT(results_of(build_3(counter), "get", 2), ElementsAre(5, 1));
  EXPECT_THAT(results_of(build_binary(binary_of(first)), "get", 2), ElementsAre(5, 1));
}

TEST_P(Variables, MayStartWithEachOthersAddresses) {
  const Program program = build_3(R"(
    int numbers[4] = {1, 2, 3, 4};
    constant int fixed = 50;
    struct { char tag; global int* item; constant int* other; int4 vector; } record = {7, &numbers[2], &fixed, 9};
    global int* constant last = &numbers[3];
    int* anywhere[2] = {0, numbers + 1};
    kernel void k(global int* out) {
      numbers[2] += 30;
      numbers[3] += 40;
      vstore8((int8)(record.tag, *record.item, *record.other, record.vector.w, *last, anywhere[0] == 0,
                     *anywhere[1], (size_t)&record.vector % 16), 0, out);
    })");
  EXPECT_THAT(results_of(program, "k", 8), ElementsAre(7, 33, 50, 9, 44, 1, 2, 0));
}

TEST_P(Variables, CountTowardsTheProgramsTotalSize) {
  const Program program = build_3("long a[100]; char b; kernel void k() { a[b] = 1; }");
  EXPECT_EQ(
      info<size_t>(clGetProgramBuildInfo, program, device(), CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE),
      801U);
}

TEST_P(Variables, GenericPointersKeepTheirAddressSpace) {
  const Program program = build_3(R"(
    int everyones = 400;
    kernel void k(global int* out) {
      local int groups[4];
      const int id = get_local_id(0);
      int own = 100;
      groups[id] = 200;
      out[id] = 300;
      int* pointers[4] = {&own, &groups[id], &out[id], &everyones};
      int* p = pointers[id];
      out[id] = *p + (to_private(p) != 0) + 2 * (to_local(p) != 0) + 4 * (to_global(p) != 0);
    })");
  EXPECT_THAT(results_of(program, "k", 4, {{4}, {4}}), ElementsAre(101, 202, 304, 404));
}

}  // namespace
}  // namespace weft::test
