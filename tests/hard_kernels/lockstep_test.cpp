// Tests kernels that were written for a GPU's warps, and pass data through local memory without barriers.
#include "support/text.h"
#include "ways.h"

namespace weft::test {
namespace {

using testing::Each;

class Lockstep : public EveryDevice {
 protected:
  /// Runs four groups of `local` work-items. `body` has the linear local id `t`, and `s[t]` starts as t * t.
  std::vector<int> results(const std::string& body, const std::string& options = "",
                           const std::string& attribute = "", std::array<size_t, 2> local = {128, 1}) {
    const Memory out = buffer<int>(4 * 128);
    run(kernel_of(
            concat("void add(volatile local int* s, int t, int w) { s[t] += s[t + w]; }\n", attribute, R"(
      kernel void k(global int* all) {
        local int plain[128];
        volatile local int* s = plain;
        global int* o = all + 128 * get_group_id(0);
        int t = get_local_id(1) * get_local_size(0) + get_local_id(0);
        s[t] = t * t;
        barrier(CLK_LOCAL_MEM_FENCE);)",
                   body, "}"),
            options),
        {{4 * local[0], local[1]}, {local[0], local[1]}}, out);
    return read<int>(out);
  }

  static constexpr const char* publish = "barrier(CLK_LOCAL_MEM_FENCE); o[t] = s[0];";
  static constexpr int sum_of_64_squares = 63 * 64 * 127 / 6;
  const std::string last_warp_ = concat(
      "if (t < 32) { add(s, t, 32); add(s, t, 16); add(s, t, 8); add(s, t, 4); add(s, t, 2); add(s, t, 1); }",
      publish);
};

TEST_P(Lockstep, TheLastWarpOfAReductionNeedsNoBarriers) {
  for (const char* options : {"", "-cl-opt-disable", "-g", "-cl-std=CL3.0"})
    EXPECT_THAT(results(last_warp_, options), Each(sum_of_64_squares)) << options;
  EXPECT_THAT(results(concat("if (t < 32) for (int w = 32; w > 0; w /= 2) add(s, t, w);", publish)),
              Each(sum_of_64_squares));
  EXPECT_THAT(results(concat("for (int w = 32; w > 0; w /= 2) if (t < w) add(s, t, w);", publish)),
              Each(sum_of_64_squares));
}

TEST_P(Lockstep, AWarpSpansTheRowsOfAGroup) {
  EXPECT_THAT(results(last_warp_, "", "", {8, 16}), Each(sum_of_64_squares));
}

TEST_P(Lockstep, AFenceOrdersAccessesThatAreNotVolatile) {
  EXPECT_THAT(results(concat("for (int w = 32; w > 0; w /= 2) { if (t < w) plain[t] += plain[t + w];"
                             "mem_fence(CLK_LOCAL_MEM_FENCE); }",
                             publish)),
              Each(sum_of_64_squares));
}

TEST_P(Lockstep, EachWarpScansItsOwnElements) {
  std::vector<int> expected(4 * 128);
  for (int i = 0; i < 4 * 128; ++i) expected[i] = (i % 32 == 0 ? 0 : expected[i - 1]) + (i % 128) * (i % 128);
  EXPECT_EQ(results("for (int w = 1; w < 32; w *= 2) if (t % 32 >= w) add(s, t, -w); o[t] = s[t];"),
            expected);
}

TEST_P(Lockstep, ARequiredSubGroupSizeIsTheWidth) {
  const bool offers_32 =
      has("cl_intel_required_subgroup_size") && (!is_gpu() || usual_sub_group_size() == 32);
  WEFT_NEEDS(offers_32);
  EXPECT_THAT(results(last_warp_, "", "__attribute__((intel_reqd_sub_group_size(32)))"),
              Each(sum_of_64_squares));
}

TEST_P(Lockstep, HoldsInKernelsThatAlsoWaitOrUseSubGroups) {
  EXPECT_THAT(
      results("if (t == 0) while (atomic_or(o, 0) == -1); barrier(CLK_LOCAL_MEM_FENCE);" + last_warp_),
      Each(sum_of_64_squares));
  EXPECT_THAT(results(last_warp_ + "o[t] = sub_group_reduce_max(o[t]);", "-cl-std=CL3.0"),
              Each(sum_of_64_squares));
}

TEST_P(Lockstep, WorkItemsThatSkipAStepWaitForTheOthers) {
  // In each iteration, one work-item passes a count on to the next.
  EXPECT_THAT(results(concat("if (t == 0) s[0] = 0; if (t < 32) for (int i = 31; i > 0; --i) "
                             "if (t == i) s[0] = s[0] % 7 * 10 + i;",
                             publish)),
              Each([] {
                int count = 0;
                for (int i = 31; i > 0; --i) count = count % 7 * 10 + i;
                return count;
              }()));
}

TEST_P(Lockstep, HoldsBetweenWorkGroupFunctions) {
  EXPECT_THAT(
      results("int n = work_group_reduce_add(1);" + last_warp_ + "o[t] += n + work_group_broadcast(t, 5);",
              "-cl-std=CL3.0"),
      Each(sum_of_64_squares + 128 + 5));
}

TEST_P(Lockstep, TheCpuRunsCodeForWavefrontsOf64) {
  WEFT_NEEDS(has_host_memory());
  EXPECT_THAT(results("if (t < 64) add(s, t, 64);" + last_warp_), Each(127 * 128 * 255 / 6));
}

WEFT_ON_EVERY_DEVICE(Lockstep);

}  // namespace
}  // namespace weft::test
