// Tests NDRanges (global sizes, local sizes and offsets), and that launches ignore the host's rounding mode.
#include <cfenv>

#include "fixture.h"

namespace weft::test {
namespace {

class Launches : public Api {
 protected:
  /// Returns a kernel in which each work-item increments its own element of `visits`, provided that its
  /// global, local and group ids are consistent.
  Kernel visit_counter(const std::string& options = "-cl-std=CL3.0",
                       const std::string& attribute = "") const {
    return kernel_of(attribute + R"(
      #if __OPENCL_C_VERSION__ < 200
      #define get_enqueued_local_size get_local_size
      #endif
      kernel void k(global int* visits) {
        size_t place = 0;
        for (int d = 2; d >= 0; --d) {
          size_t id = get_global_id(d) - get_global_offset(d);
          if (id != get_group_id(d) * get_enqueued_local_size(d) + get_local_id(d)) return;
          if (get_local_id(d) >= get_local_size(d) || get_group_id(d) >= get_num_groups(d)) return;
          place = place * get_global_size(d) + id;
        }
        atomic_inc(&visits[place]);
      })",
                     options);
  }

  void expect_each_item_once(cl_kernel kernel, const Range& range) const {
    size_t count = 1;
    for (const size_t size : range.global) count *= size;
    const Memory visits = buffer<int>(count + 1);
    run(kernel, range, visits);
    std::vector<int> expected(count, 1);
    expected.push_back(0);
    EXPECT_TRUE(read<int>(visits) == expected)
        << testing::PrintToString(std::array{range.global, range.local, range.offset});
  }
};
WEFT_ON_EVERY_DEVICE(Launches);

TEST_P(Launches, RunEachWorkItemOnceForAnyNdRange) {
  const Kernel kernel = visit_counter();
  const auto largest = info<size_t>(clGetKernelWorkGroupInfo, kernel, device(), CL_KERNEL_WORK_GROUP_SIZE);
  for (const Range& range : std::vector<Range>{{{1}},
                                               {{100'003}},
                                               {{3 * largest}, {largest}},
                                               {{70}, {16}, {5}},
                                               {{5}, {64}},
                                               {{1, 997}},
                                               {{33, 10}, {8, 4}, {1, 2}},
                                               {{7, 11, 13}, {}, {3, 0, 9}},
                                               {{9, 9, 9}, {2, 4, 5}},
                                               {{2, 2, 500}, {1, 1, 1}},
                                               {{40}, {8}, {INT_MAX - 20}},
                                               {{40}, {8}, {SIZE_MAX - 41}}})
    expect_each_item_once(kernel, range);
}

TEST_P(Launches, OneKernelRunsWithManyLocalSizes) {
  const Kernel kernel = visit_counter("");
  for (size_t local = 1; local <= 40; ++local) expect_each_item_once(kernel, {{local * 3, 2}, {local, 2}});
}

TEST_P(Launches, AnEmptyNdRangeRunsNothingButHonoursItsWaitList) {
  const Kernel kernel = append_digit();
  const Memory data = buffer_of({1});
  set_arguments(kernel, data, 2);
  const Event gate = user_event();
  const Event empty = launch(kernel, {{4, 0}}, {gate});
  EXPECT_GT(status_now(empty), CL_COMPLETE);
  complete(gate);
  EXPECT_EQ(wait(empty), CL_COMPLETE);
  EXPECT_THAT(read<int>(data), ElementsAre(1));
}

TEST_P(Launches, NeedUniformGroupsUnlessTheLanguageAllowsOthers) {
  for (const char* options : {"", "-cl-std=CL3.0 -cl-uniform-work-group-size"}) {
    const Kernel kernel = visit_counter(options);
    const Memory visits = buffer<int>(10);
    set_arguments(kernel, visits);
    EXPECT_REFUSED(try_run(kernel, {{10}, {4}}), CL_INVALID_WORK_GROUP_SIZE);
    expect_each_item_once(kernel, {{10'007}});
  }
}

TEST_P(Launches, ChooseALocalSizeThatDividesEvenWhereTheLanguageAllowsOthers) {
  const Kernel kernel = kernel_of(
      "kernel void k(global int* x) { x[get_group_id(0) * get_local_size(0) + get_local_id(0)] += 1; }",
      "-cl-std=CL3.0");
  for (const size_t count : {67, 1031, 3 * 4099}) {
    const Memory visits = buffer_of(std::vector<int>(count));
    run(kernel, {{count}}, visits);
    EXPECT_EQ(std::ranges::count(read<int>(visits), 1), count);
  }
}

TEST_P(Launches, EnforceReqdWorkGroupSize) {
  const Kernel kernel = visit_counter("", "__attribute__((reqd_work_group_size(4, 2, 1)))");
  expect_each_item_once(kernel, {{8, 4}, {4, 2}});
  const Memory visits = buffer<int>(32);
  set_arguments(kernel, visits);
  EXPECT_REFUSED(try_run(kernel, {{8, 4}, {2, 4}}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_REFUSED(try_run(kernel, {{8}, {4}}), CL_INVALID_WORK_GROUP_SIZE);
}

TEST_P(Launches, RefuseInvalidNdRanges) {
  const Kernel kernel = kernel_of("kernel void k() {}");
  const auto largest = device_info<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  EXPECT_REFUSED(try_run(kernel, {{}}), CL_INVALID_WORK_DIMENSION);
  EXPECT_REFUSED(try_run(kernel, {{1, 1, 1, 1}}), CL_INVALID_WORK_DIMENSION);
  EXPECT_REFUSED(try_run(kernel, {{8}, {}, {SIZE_MAX - 4}}), CL_INVALID_GLOBAL_OFFSET);
  EXPECT_REFUSED(try_run(kernel, {{largest, 2}, {largest, 2}}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_REFUSED(try_run(kernel, {{8}, {0}}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_THAT(try_run(kernel, {{2 * largest}, {2 * largest}}),
              testing::AnyOf(CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE));
}

// 32-bit x86 converts 64-bit integers to float in the x87 unit, whose rounding mode is separate from SSE's.
TEST_P(Launches, ConvertLongsToTheNearestWhateverTheHostsRoundingMode) {
  const Kernel kernel = kernel_of("kernel void k(global float* x, ulong y) { x[get_global_id(0)] = y; }");
  const Memory result = buffer<float>(1);
  for (int launch = 0; launch < 3; ++launch) {
    std::fesetround(FE_UPWARD);
    run(kernel, {{1}}, result, cl_ulong{0x8000'0000'0000'0001});
    std::fesetround(FE_TONEAREST);
    EXPECT_THAT(read<float>(result), ElementsAre(0x1p63F));
  }
}

TEST_P(Launches, NeitherUseNorChangeTheHostsRoundingMode) {
  const Kernel kernel = kernel_of("kernel void k(global float* x, float y) { x[get_global_id(0)] = 1 + y; }");
  for (const size_t count : {1, 1, 1, 1 << 18}) {
    const Memory sums = buffer<float>(count);
    std::fesetround(FE_UPWARD);
    run(kernel, {{count}}, sums, 0x1p-30F);
    EXPECT_EQ(std::fegetround(), FE_UPWARD);
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(std::ranges::count(read<float>(sums), 1.F), count);
  }
}

}  // namespace
}  // namespace weft::test
