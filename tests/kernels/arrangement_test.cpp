// Launches that a device runs in another shape than they were given, and memory that it reaches in other
// ways.
#include <numeric>

#include "harness/every_device.h"

namespace weft::test {
namespace {

using testing::Each;

class Arrangements : public EveryDevice {
 protected:
  /// Runs a kernel that writes all that it is told of its place, along `fastest`, and checks that.
  void check_queries(const Range& range, unsigned fastest) const {
    const Kernel kernel = kernel_of(R"(
      #define SPAN(d) (get_global_id((d) % 3) - get_global_offset((d) % 3))
      kernel void k(global uint* out, int middle, int inner, int count) {
        out += (SPAN(FASTEST + 1) * middle + SPAN(FASTEST + 2)) * inner + SPAN(FASTEST);
        #pragma unroll
        for (int d = 0; d < 3; ++d) {
          out[(2 * d) * count] = get_global_id(d) | get_local_id(d) << 10 | get_group_id(d) << 20;
          barrier(CLK_GLOBAL_MEM_FENCE);
          out[(2 * d + 1) * count] = get_global_size(d) | get_local_size(d) << 10 | get_num_groups(d) << 20;
        }
      })",
                                    "-DFASTEST=" + std::to_string(fastest));
    const std::vector<size_t>& global = range.global;
    const std::array order{(fastest + 1) % 3, (fastest + 2) % 3, fastest};
    const size_t count = global[0] * global[1] * global[2];
    const Memory out = buffer<cl_uint>(6 * count);
    run(kernel, range, out, static_cast<int>(global[order[1]]), static_cast<int>(global[fastest]),
        static_cast<int>(count));

    std::vector<cl_uint> expected(6 * count);
    for (size_t item = 0; item < count; ++item) {
      for (size_t rest = item, level = 3; level-- > 0; rest /= global[order[level]]) {
        const size_t d = order[level];
        const size_t id = rest % global[d];
        const size_t local = range.local[d];
        expected[2 * d * count + item] = (id + range.offset[d]) | id % local << 10 | id / local << 20;
        expected[(2 * d + 1) * count + item] = global[d] | local << 10 | global[d] / local << 20;
      }
    }
    EXPECT_EQ(read<cl_uint>(out), expected);
  }
};
WEFT_ON_EVERY_DEVICE(Arrangements);

TEST_P(Arrangements, WithLanesAlongAnyDimensionAnswerEveryQuery) {
  check_queries({{6, 64, 4}, {2, 32, 1}, {5, 7, 9}}, 1);
  check_queries({{4, 6, 64}, {1, 2, 32}, {5, 7, 9}}, 2);
}

TEST_P(Arrangements, OfGroupsOfOneAnswerEveryQuery) {
  check_queries({{96, 20, 10}, {1, 1, 1}, {5, 7, 9}}, 0);
  check_queries({{21, 96, 10}, {1, 1, 1}, {0, 0, 0}}, 1);
}

TEST_P(Arrangements, OfGroupsOfOneKeepTheirLocalMemoryAndCollectivesApart) {
  for (const std::string body :
       {"local volatile int x; x = id; barrier(CLK_LOCAL_MEM_FENCE); out[id] = x - id + 1;",
        "out[id] = work_group_reduce_add(id + 1) - id;"}) {
    const Memory out = buffer<int>(1 << 14);
    run(kernel_of("kernel void k(global int* out) { int id = get_group_id(0);" + body + "}", "-cl-std=CL3.0"),
        {{1 << 14}, {1}}, out);
    EXPECT_THAT(read<int>(out), Each(1)) << body;
  }
}

TEST_P(Arrangements, WithLanesAlongColumnsCoverAGridOfAnySize) {
  const Kernel kernel = kernel_of(R"(
    kernel void k(global int* x, int n) { x[get_global_id(0) * n + get_global_id(1)] += get_global_id(0) * n + get_global_id(1); })");
  for (const auto [rows, columns] :
       {std::array<size_t, 2>{64, 256}, {37, 101}, {300, 3}, {1, 50}, {48, 48}}) {
    std::vector<int> expected(rows * columns);
    std::iota(expected.begin(), expected.end(), 0);
    const Memory grid = buffer<int>(expected.size());
    run(kernel, {{rows, columns}}, grid, static_cast<int>(columns));
    EXPECT_EQ(read<int>(grid), expected) << rows << "x" << columns;
  }
}

TEST_P(Arrangements, OfRowsKeepWhatOneRoundStoresForTheNext) {
  const Kernel kernel = kernel_of(R"(
    kernel void k(global int* x, uint n, uint back) {
      for (uint k = 1, row = get_global_id(0) * n; k < n; ++k) x[row + k] += x[row + k - back];
    })");
  for (const cl_uint length : {1, 4, 5, 14}) {
    const Memory rows = buffer_of(std::vector<int>(64 * length, 1));
    run(kernel, {{64}}, rows, length, 1U);
    const std::vector<int> sums = read<int>(rows);
    for (size_t i = 0; i < sums.size(); ++i)
      ASSERT_EQ(sums[i], static_cast<int>(i % length + 1)) << i << " of rows of " << length;
  }
}

TEST_P(Arrangements, OfLargeBuffersAreWrittenWholeAtAnyAlignment) {
  constexpr int count = 9 << 20;
  const Kernel kernel = kernel_of(R"(
    kernel void k(global int* out, global const int* in, int shift, int n) {
      for (int i = get_global_id(0); i < n - shift; i += get_global_size(0)) out[i + shift] = in[i] + i + shift;
    })");
  const Memory zeros = buffer<int>(count);
  std::vector<int> expected(count);
  std::iota(expected.begin(), expected.end(), 0);
  for (const int shift : {0, 1}) {
    const Memory out = buffer<int>(count);
    run(kernel, {{1 << 16}}, out, zeros, shift, count);
    EXPECT_TRUE(read<int>(out) == expected) << shift;
  }
}

}  // namespace
}  // namespace weft::test
