// Tests kernels whose long loops the CPU runs in tiles of work-items.
#include <numeric>

#include "logged_runs.h"

namespace weft::test {
namespace {

class Tiles : public LoggedRuns {
 protected:
  static constexpr const char* global_ids = "int x = get_global_id(0), y = get_global_id(1);";

  /// Checks a product whose result depends on the order of each sum. `ids` declares `x` and `y`.
  void check_product(const std::string& ids, const Range& range, int depth, bool is_transposed) {
    const Kernel kernel =
        kernel_of("kernel void k(global uint* c, global uint* a, global uint* b, int n, int depth) {" + ids +
                  "for (int k = 0; k < depth; ++k) c[y * n + x] = c[y * n + x] * 3 + a[y * depth + k] * b[" +
                  (is_transposed ? "x * depth + k" : "k * n + x") + "]; }");
    const size_t columns = range.global[0];
    const size_t rows = range.global[1];
    std::vector<cl_uint> a(rows * depth + 1), b(columns * depth + 1), expected(rows * columns);
    std::iota(a.begin(), a.end(), 5);
    std::iota(b.begin(), b.end(), 1000);
    for (size_t i = 0; i < expected.size(); ++i) {
      const size_t x = i % columns;
      for (size_t k = 0; std::cmp_less(k, depth); ++k)
        expected[i] =
            expected[i] * 3 + a[i / columns * depth + k] * b[is_transposed ? x * depth + k : k * columns + x];
    }
    const Memory c = buffer<cl_uint>(expected.size());
    run_logged(kernel, range, c, buffer_of(a), buffer_of(b), static_cast<int>(columns), depth);
    EXPECT_TRUE(read<cl_uint>(c) == expected) << columns << "x" << rows << "x" << depth;
  }
};
WEFT_ON_EVERY_DEVICE(Tiles);

TEST_P(Tiles, AProductKeepsTheOrderOfEachSum) {
  // The longest loop has several strips.
  for (const int depth : {0, 1, 2100}) check_product(global_ids, {{64, 32}}, depth, false);
  expect_variants(testing::HasSubstr("packed panels"));
  check_product(global_ids, {{64, 32}}, 2100, true);
  expect_variants(testing::HasSubstr("packed panels"));
}

TEST_P(Tiles, TheLastTilesMayBePartial) {
  check_product(global_ids, {{70, 37}}, 600, false);
  expect_variants(testing::HasSubstr("padded tiles"));
}

TEST_P(Tiles, IdsMayComeFromTheGroups) {
  check_product(
      "int x = get_group_id(0) * get_local_size(0) + get_local_id(0), y = get_group_id(1) * 4 + "
      "get_local_id(1);",
      {{80, 36}, {16, 4}}, 600, false);
  expect_variants(AllOf(testing::HasSubstr("merged groups"), testing::HasSubstr("packed panels")));
}

TEST_P(Tiles, ABufferThatTheKernelMayWriteIsNotPacked) {
  const Kernel kernel =
      kernel_of(std::string("kernel void k(global int* out, global int* in, int n) {") + global_ids +
                "for (int k = 0; k < n; ++k) out[(n + y) * 32 + x] += in[k * 32 + x]; }");
  std::vector<int> data(size_t{100 + 32} * 32, 1);
  const Memory both = buffer_of(data);
  run_logged(kernel, {{32, 32}}, both, both, 100);
  std::fill(data.begin() + 3200, data.end(), 101);
  EXPECT_EQ(read<int>(both), data);
  expect_variants(testing::Not(testing::HasSubstr("packed panels")));
}

}  // namespace
}  // namespace weft::test
