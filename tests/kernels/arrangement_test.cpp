// Tests launches whose work-items the driver rearranges (exchanged dimensions, merged groups), and
// optimisations of memory access. Each test checks in the driver's log that the CPU applied the
// transformation.
#include <numeric>

#include "logged_runs.h"

namespace weft::test {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::Not;

// Runs before the driver reads its settings. WEFT_THREADS is fixed because work-groups are merged only if
// there are many per compute unit.
const bool has_settings = (default_variable("WEFT_LOG", "info"), default_variable("WEFT_THREADS", "4"), true);

/// Two buffers of this many ints are larger than any cache size that the driver assumes.
constexpr int large_count = 9 << 20;

bool has_streaming_stores() {
#if defined(__x86_64__) || defined(__i386__)
  return __builtin_cpu_supports("avx") != 0;
#else
  return false;
#endif
}

class Arrangements : public LoggedRuns {
 protected:
  /// Checks the results of the work-item functions (ids and sizes) in every work-item. The kernel stores them
  /// contiguously along dimension `fastest`.
  void check_queries(const Range& range, unsigned fastest) {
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
    run_logged(kernel, range, out, static_cast<int>(global[order[1]]), static_cast<int>(global[fastest]),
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

  /// Checks a kernel that writes a whole large buffer. `head` is an `if` or `for` header that runs the next
  /// statement for each `i` below `n - shift`.
  void check_large_buffers(const std::string& head, size_t items) {
    const Kernel kernel =
        kernel_of("kernel void k(global int* out, global const int* in, int shift, int n) {" + head +
                  " out[i + shift] = in[i] + i + shift; }");
    const Memory zeros = buffer<int>(large_count);
    std::vector<int> expected(large_count);
    std::iota(expected.begin(), expected.end(), 0);
    for (const int shift : {0, 1}) {
      const Memory out = buffer<int>(large_count);
      run_logged(kernel, {{items}}, out, zeros, shift, large_count);
      EXPECT_TRUE(read<int>(out) == expected) << shift;
    }
  }
};
WEFT_ON_EVERY_DEVICE(Arrangements);

TEST_P(Arrangements, ExchangedDimensionsPreserveIdsAndSizes) {
  check_queries({{6, 64, 4}, {2, 32, 1}, {5, 7, 9}}, 1);
  expect_variants(HasSubstr("exchanged dimensions"));
  check_queries({{4, 6, 64}, {1, 2, 32}, {5, 7, 9}}, 2);
  expect_variants(HasSubstr("exchanged dimensions"));
}

TEST_P(Arrangements, MergedGroupsPreserveIdsAndSizes) {
  check_queries({{96, 20, 10}, {1, 1, 1}, {5, 7, 9}}, 0);
  expect_variants(HasSubstr("merged groups"));
  check_queries({{21, 96, 10}, {1, 1, 1}, {0, 0, 0}}, 1);
  expect_variants(AllOf(HasSubstr("merged groups"), HasSubstr("exchanged dimensions")));
}

TEST_P(Arrangements, GroupsWithLocalMemoryOrCollectivesAreNotMerged) {
  for (const std::string body :
       {"local volatile int x; x = id; barrier(CLK_LOCAL_MEM_FENCE); out[id] = x - id + 1;",
        "out[id] = work_group_reduce_add(id + 1) - id;"}) {
    const Memory out = buffer<int>(1 << 14);
    run_logged(
        kernel_of("kernel void k(global int* out) { int id = get_group_id(0);" + body + "}", "-cl-std=CL3.0"),
        {{1 << 14}, {1}}, out);
    EXPECT_THAT(read<int>(out), Each(1)) << body;
    expect_variants(Not(HasSubstr("merged groups")));
  }
}

TEST_P(Arrangements, ExchangedDimensionsCoverAGridOfAnySize) {
  const Kernel kernel = kernel_of(R"(
    kernel void k(global int* x, int n) { x[get_global_id(0) * n + get_global_id(1)] += get_global_id(0) * n + get_global_id(1); })");
  for (const auto [rows, columns] :
       {std::array<size_t, 2>{64, 256}, {37, 101}, {300, 3}, {1, 50}, {48, 48}}) {
    std::vector<int> expected(rows * columns);
    std::iota(expected.begin(), expected.end(), 0);
    const Memory grid = buffer<int>(expected.size());
    run_logged(kernel, {{rows, columns}}, grid, static_cast<int>(columns));
    EXPECT_EQ(read<int>(grid), expected) << rows << "x" << columns;
  }
  expect_variants(HasSubstr("exchanged dimensions"));
}

TEST_P(Arrangements, RowWalksPreserveLoopCarriedDependences) {
  const Kernel kernel = kernel_of(R"(
    kernel void k(global int* x, uint n, uint back) {
      for (uint k = 1, row = get_global_id(0) * n; k < n; ++k) x[row + k] += x[row + k - back];
    })");
  for (const cl_uint length : {1, 4, 5, 14}) {
    const Memory rows = buffer_of(std::vector<int>(64 * length, 1));
    run_logged(kernel, {{64}}, rows, length, 1U);
    const std::vector<int> sums = read<int>(rows);
    for (size_t i = 0; i < sums.size(); ++i)
      ASSERT_EQ(sums[i], static_cast<int>(i % length + 1)) << i << " of rows of " << length;
  }
  expect_variants(HasSubstr("row walks"));
}

TEST_P(Arrangements, StreamingStoresWriteALargeBufferAtAnyAlignment) {
  check_large_buffers("int i = get_global_id(0); if (i < n - shift)", large_count);
  expect_variants(HasSubstr(has_streaming_stores() ? "streaming stores" : "versioned guards"));
}

TEST_P(Arrangements, LongStridesThroughALargeBufferAreTiledOrPrefetched) {
  check_large_buffers("for (int i = get_global_id(0); i < n - shift; i += get_global_size(0))", 1 << 16);
  expect_variants(HasSubstr("loop strips"));
  // A kernel with a barrier cannot run in tiles.
  check_large_buffers(
      "barrier(CLK_GLOBAL_MEM_FENCE); for (int i = get_global_id(0); i < n - shift; i += get_global_size(0))",
      1 << 16);
  expect_variants(HasSubstr("prefetches"));
}

TEST_P(Arrangements, GroupsAreSkippedOnlyIfAllTheirItemsFailABoundsCheck) {
  const Kernel kernel = kernel_of(R"(
    kernel void k(global int* x, uint shift, int limit) {
      if ((int)((uint)get_global_id(0) + shift) < limit) x[get_global_id(0)] = 1;
    })");
  // With the last shift, the sum wraps in the middle of a group.
  for (const cl_uint shift : {0U, 300U, 0x7ffffe80U}) {
    for (const int limit : {0, 256, 257, 700}) {
      std::vector<int> expected(1024);
      for (cl_uint i = 0; i < expected.size(); ++i) expected[i] = static_cast<int>(i + shift) < limit ? 1 : 0;
      const Memory out = buffer<int>(expected.size());
      run_logged(kernel, {{expected.size()}, {256}}, out, shift, limit);
      EXPECT_EQ(read<int>(out), expected) << shift << " " << limit;
    }
  }
  expect_variants(HasSubstr("skipped groups"));
}

TEST_P(Arrangements, CombinedAtomicsCountEveryUpdate) {
  const Kernel kernel = kernel_of(R"(
    kernel void k(global uint* bins, global int* least, uint count) {
      uint i = get_global_id(0);
      atomic_sub(bins + i * 7 % count, i);
      if (i % 3 == 2) atomic_min(least, 5 - (int)i);
    })");
  // The table has fewer slots than the last count.
  for (const cl_uint count : {1, 100, 5000}) {
    std::vector<cl_uint> expected(count);
    for (cl_uint i = 0; i < 30'000; ++i) expected[i * 7 % count] -= i;
    const Memory bins = buffer<cl_uint>(count);
    const Memory least = buffer<int>(1);
    run_logged(kernel, {{30'000}}, bins, least, count);
    EXPECT_EQ(read<cl_uint>(bins), expected);
    EXPECT_EQ(read<int>(least)[0], 5 - 29'999);
  }
  expect_variants(HasSubstr("combined atomics"));
}

TEST_P(Arrangements, AtomicsThatTheKernelCanObserveAreNotCombined) {
  const Kernel kernel = kernel_of(R"(
    kernel void k(global uint* sum, global uint* done, global uint* out) {
      atomic_add(sum, 2);
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      if (atomic_inc(done) == get_global_size(0) - 1) *out = atomic_add(sum, 0);
    })");
  const Memory out = buffer<cl_uint>(1);
  run_logged(kernel, {{4096}}, buffer<cl_uint>(1), buffer<cl_uint>(1), out);
  EXPECT_EQ(read<cl_uint>(out)[0], 2 * 4096U);
  expect_variants(Not(HasSubstr("combined atomics")));
}

TEST_P(Arrangements, AnAttributeFixesTheGangWidth) {
  for (const std::string width : {"1", "4"}) {
    const Memory out = buffer<int>(256);
    run_logged(kernel_of("__attribute__((weft_gang_width(" + width +
                         "))) kernel void k(global int* x) { x[get_global_id(0)] = 7; }"),
               {{256}, {64}}, out);
    EXPECT_THAT(read<int>(out), Each(7));
    expect_variants(HasSubstr("gangs of " + width + ","));
  }
}

}  // namespace
}  // namespace weft::test
