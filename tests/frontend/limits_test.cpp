// Tests programs that exceed one of the compiler's limits, and large programs that do not.
#include <numeric>

#include "fixture.h"
#include "support/text.h"

namespace weft::test {
namespace {

class Limits : public Frontend {
 protected:
  int result_from(const std::string& source) const { return result_of(build(source)); }

  static std::string nested(size_t depth) {
    return kernel_storing(std::string(depth, '(') + "*out + 1" + std::string(depth, ')'));
  }

  /// Repeats `pattern` for levels 1 to `levels`, replacing % with the level's number and @ with the previous
  /// level's. A pattern that uses the previous level twice grows exponentially when it is expanded.
  static std::string repeat_levels(const std::string& pattern, int levels) {
    std::string text;
    for (int level = 1; level <= levels; ++level)
      for (const char character : pattern)
        text += character == '%'   ? concat(level)
                : character == '@' ? concat(level - 1)
                                   : std::string(1, character);
    return text;
  }
  static std::string macros(int levels) {
    return "#define M0\n" + repeat_levels("#define M% M@ M@\n", levels) +
           kernel_storing(concat("M", levels, " 5"));
  }
  static std::string calls(int levels) {
    return "int f0(int x) { return x + 1; }" + repeat_levels("int f%(int x) { return f@(f@(x)); }", levels) +
           kernel_storing(concat("f", levels, "(*out)"));
  }
};
WEFT_ON_EVERY_DEVICE(Limits);

TEST_P(Limits, SourceSizeIsLimited) {
  EXPECT_EQ(result_from(std::string(10 << 20, '\n') + kernel_storing("3")), 3);
  EXPECT_THAT(failure_log(std::string(64 << 20, '\n') + kernel_storing("3")),
              testing::HasSubstr("limit of 64 MiB"));
}

TEST_P(Limits, NestingDepthIsLimited) {
  EXPECT_EQ(result_from(nested(2000)), 1);
  EXPECT_THAT(failure_log(nested(100'000)), testing::HasSubstr("maximum of 2048"));
}

TEST_P(Limits, MacroExpansionIsLimited) {
  EXPECT_EQ(result_from(macros(18)), 5);
  EXPECT_THAT(failure_log(macros(60)), testing::HasSubstr("limit of 16777216 tokens"));
}

TEST_P(Limits, InlinedSizeIsLimited) {
  EXPECT_EQ(result_from(calls(10)), 1024);
  EXPECT_THAT(failure_log(calls(100)), testing::HasSubstr("limit of 33554432 instructions"));
}

TEST_P(Limits, AKernelWithHundredsOfLoopsIsCorrect) {
  constexpr size_t items = 40;
  std::string source = "kernel void k(global uint* out) { uint id = get_global_id(0), x = id, a[3];";
  std::vector<cl_uint> expected(items);
  std::iota(expected.begin(), expected.end(), 0);
  for (cl_uint i = 0; i < 150; ++i) {
    source += concat("for (uint j = 0; j < id % 4; ++j) x = x * 3 + j + ", i, ";",
                     "for (uint j = 0; j < 3; ++j) a[j] = x >> j; x += a[1] ^ a[2];");
    for (cl_uint id = 0; cl_uint& x : expected) {
      for (cl_uint j = 0; j < id % 4; ++j) x = x * 3 + j + i;
      x += (x >> 1) ^ (x >> 2);
      ++id;
    }
  }
  const Kernel loops = kernel_of(source + "out[id] = x; }");
  const Memory out = buffer<cl_uint>(items);
  set_arguments(loops, out);
  ASSERT_EQ(try_run(loops, {{items}}), CL_SUCCESS);
  EXPECT_EQ(read<cl_uint>(out), expected);
}

TEST_P(Limits, PrivateMemoryIsLimited) {
  const auto with_arrays = [](const std::string& count) {
    return "kernel void k(global int* x) { int a[" + count +
           "]; a[*x] = 7; a[3 * *x + 1] = 8; barrier(CLK_GLOBAL_MEM_FENCE); *x = a[*x * *x]; }";
  };
  EXPECT_EQ(result_from(with_arrays(is_vulkan() ? "3000" : is_gpu() ? "10000" : "100000")), 7);
  const Kernel huge = kernel_of(with_arrays("1 << 28"));
  const Memory out = buffer<int>(1);
  set_arguments(huge, out);
  EXPECT_EQ(try_run(huge, {{1024}, {1024}}), CL_OUT_OF_RESOURCES);
  EXPECT_THAT(last_reason(), testing::HasSubstr("private memory"));
  EXPECT_THAT(failure_log(with_arrays("1 << 29], b[1 << 29], c[1 << 29")),
              testing::HasSubstr("limit of 4 GiB"));
}

}  // namespace
}  // namespace weft::test
