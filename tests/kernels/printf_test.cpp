#include <set>
#include <sstream>

#include "harness/every_device.h"

namespace weft::test {
namespace {

class Printf : public EveryDevice {
 protected:
  /// Runs the statements in a kernel, and returns what has been written to stdout when the launch's event
  /// completes.
  std::string output_of(const std::string& statements, size_t items = 1) {
    const Kernel kernel = kernel_of(
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
        "kernel void k(global int* result) { int id = get_global_id(0);" +
        statements + "}");
    results_ = buffer<int>(items);
    testing::internal::CaptureStdout();
    set_arguments(kernel, results_);
    const cl_int status = try_run(kernel, {{items}});
    std::string output = testing::internal::GetCapturedStdout();
    explain(status, "running a kernel");
    return output;
  }

  Memory results_;
};
WEFT_ON_EVERY_DEVICE(Printf);

TEST_P(Printf, FormatsIntegers) {
  EXPECT_EQ(output_of(R"(printf("%d|%+5i|%-4u|%#o|%#06x|%.3X|%c|%%", -1, 2, 3u, 8, 255, 10, 'q');)"),
            "-1|   +2|3   |010|0x00ff|00A|q|%");
  EXPECT_EQ(output_of(R"(printf("%hhd %hhu %hx %u %ld %lu", 200, -1, -1, -1, LONG_MIN, ULONG_MAX);)"),
            "-56 255 ffff 4294967295 -9223372036854775808 18446744073709551615");
}

TEST_P(Printf, FormatsFloatingPointValues) {
  WEFT_NEEDS(has("cl_khr_fp64"));
  EXPECT_EQ(
      output_of(R"(printf("%f|%8.2f|%.1e|%G|%a|%.17g|%f", 1.5f, -2.126, 1250.5f, 1e-10, 0.5f, 0.1, 0.25h);)"),
      "1.500000|   -2.13|1.3e+03|1E-10|0x1p-1|0.10000000000000001|0.250000");
  EXPECT_EQ(output_of(R"(printf("%f %F %f", INFINITY, -INFINITY, -NAN);)"), "inf -INF nan");
}

TEST_P(Printf, SeparatesTheElementsOfVectorsWithCommas) {
  WEFT_NEEDS(has("cl_khr_fp64"));
  EXPECT_EQ(output_of(R"(printf("%v3hhd %#v2hx %2v4hlu %v2ld", (char3)(-1, 2, 3), (ushort2)(10, 11),
                                (uint4)(1, 2, 3, 4), (long2)(-5, 6));)"),
            "-1,2,3 0xa,0xb  1, 2, 3, 4 -5,6");
  EXPECT_EQ(
      output_of(R"(printf("%.1v2hf %.1v3hlf %v2lg", (half2)(1, 2), (float3)(3, 4, 5), (double2)(6, 7.5));)"),
      "1.0,2.0 3.0,4.0,5.0 6,7.5");
}

TEST_P(Printf, TakesStringsThatAreChosenAtRunTime) {
  EXPECT_EQ(output_of(R"(printf("[%5s|%-5.2s|%s]", "abc", "defg", "");)"), "[  abc|de   |]");
  EXPECT_EQ(output_of(R"(constant char* format = *result ? "no" : "%s %d";
                         printf(format, *result ? "x" : "a longer text", 4);)"),
            "a longer text 4");
}

TEST_P(Printf, PrintsASpecifierVerbatimWithoutAMatchingArgument) {
  EXPECT_EQ(output_of(R"(printf("%s %n %f %d %", 1, result, 2);)"), "%s %n %f %d %");
}

TEST_P(Printf, DoesNotInterleaveTheOutputOfCalls) {
  std::istringstream output(
      output_of(R"(if (id % 3) result[id] = printf("%d is %s\n", id, id & 1 ? "odd" : "even");)", 1000));
  std::multiset<std::string> lines;
  for (std::string line; std::getline(output, line);) lines.insert(line);
  std::multiset<std::string> expected;
  for (int id = 0; id < 1000; ++id) {
    if (id % 3 != 0) expected.insert(std::to_string(id) + (id % 2 == 1 ? " is odd" : " is even"));
  }
  EXPECT_EQ(lines, expected);
  EXPECT_THAT(read<int>(results_), testing::Each(0));
}

TEST_P(Printf, PrintsASpecifierVerbatimIfItsFieldIsTooWide) {
  EXPECT_EQ(output_of(R"(printf("%4095d", 1);)"), std::string(4094, ' ') + "1");
  EXPECT_EQ(output_of(R"(printf("%2000000000d %.4096f", 1, 2.0f);)"), "%2000000000d %.4096f");
}

TEST_P(Printf, FailsOnceTheBufferIsFullAndPrintsWhatFitted) {
  const std::string line = std::string(999, 'x');
  const auto capacity = info<size_t>(clGetDeviceInfo, device(), CL_DEVICE_PRINTF_BUFFER_SIZE);
  const std::string output = output_of("result[id] = printf(\"" + line + "\\n\");", capacity / 64);
  const std::vector<int> results = read<int>(results_);
  EXPECT_THAT(results, testing::Contains(-1));
  EXPECT_EQ(output.size(), 1000U * std::ranges::count(results, 0));
  EXPECT_GE(output.size(), capacity * 9 / 10);
}

}  // namespace
}  // namespace weft::test
