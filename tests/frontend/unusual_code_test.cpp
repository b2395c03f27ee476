// Tests code that Clang accepts although it is not standard OpenCL C. Either the build must fail, or the
// kernel must run correctly.
#include <bit>
#include <cmath>
#include <random>

#include "fixture.h"

namespace weft::test {
namespace {

using testing::HasSubstr;
using UnusualCode = Frontend;

TEST_P(UnusualCode, ClangsMathsBuiltinsGiveCorrectResults) {
  WEFT_NEEDS(has("cl_khr_fp64"));
  const std::pair<std::string, double> cases[] = {{"sinf(x)", std::sin(0.5)},
                                                  {"cos(x)", std::cos(0.5)},
                                                  {"tanl(x)", std::tan(0.5)},
                                                  {"expf(x)", std::exp(0.5)},
                                                  {"exp2(x)", std::exp2(0.5)},
                                                  {"logf(x)", std::log(0.5)},
                                                  {"log10(x)", std::log10(0.5)},
                                                  {"powf(x, 3 * x)", std::pow(0.5, 1.5)},
                                                  {"powif(x, *out + 3)", 0.125},
                                                  {"fmodf(7 * x, 3 * x)", 0.5},
                                                  {"fmaf(x, x, x)", 0.75},
                                                  {"ldexp(x, *out + 3)", 4},
                                                  {"lroundf(5 * x)", 3},
                                                  {"roundf(-x)", -1},
                                                  {"frexpf(48 * x, &e) + e", 5.75},
                                                  {"elementwise_sin((float4)(0, x, 0, 0)).y", std::sin(0.5)}};
  for (const auto& [call, value] : cases) {
    const std::string source =
        "kernel void k(global int* out) { float x = *out + 0.5f; int e; *out = rint((double)(__builtin_" +
        call + ") * 1e4); }";
    EXPECT_EQ(result_of(build(source)), std::lrint(value * 1e4)) << call;
  }
}

TEST_P(UnusualCode, AUserDefinedSinMayCallClangsBuiltin) {
  WEFT_NEEDS(has("cl_khr_fp64"));
  EXPECT_EQ(result_of(build("float sin(float x) { return __builtin_sinf(x) + 1; }" +
                            kernel_storing("100 * sin(*out + 0.5f)"))),
            147);
}

TEST_P(UnusualCode, LongLongsDivideAndConvert) {
  WEFT_NEEDS(has("cl_khr_fp64"));
  constexpr size_t count = 64;
  std::mt19937_64 random(1);
  std::vector<uint64_t> x(count);
  for (size_t i = 0; i < count; ++i) x[i] = random() >> i | 1;
  for (const char* options : {"", "-cl-opt-disable"}) {
    const Memory out = buffer<uint64_t>(6 * count);
    run(kernel_of(R"(
      kernel void k(global ulong* out, global const ulong* in) {
        ulong x = in[get_global_id(0)], y = in[0] >> 24;
        out += 6 * get_global_id(0);
        out[0] = (x * 1ULL * y + y / 2) / y;
        out[1] = (x * 1ULL * y + y / 2) % y;
        out[2] = (-1LL * x * y - 1) / (long)y;
        out[3] = as_ulong((double)(x * 1ULL << 40));
        out[4] = as_uint((float)(-1LL * x * 1024));
        out[5] = (unsigned long long)((x >> 11) * 0x1p50) >> 50;
      })",
                  options),
        {{count}}, out, buffer_of(x));
    std::vector<uint64_t> expected;
    for (const uint64_t one : x)
      expected.insert(expected.end(),
                      {one, x[0] >> 25, 0 - one, std::bit_cast<uint64_t>(static_cast<double>(one) * 0x1p40),
                       std::bit_cast<uint32_t>(static_cast<float>(one) * -1024), one >> 11});
    EXPECT_EQ(read<uint64_t>(out), expected) << options;
  }
}

TEST_P(UnusualCode, ALongDoubleIsADouble) {
  WEFT_NEEDS(has("cl_khr_fp64"));
  EXPECT_EQ(value_of("(*out + 10) * 1.5L"), 15);
}

TEST_P(UnusualCode, AKernelMayBeInline) {
  for (const char* language : {"-cl-std=CL1.2", "-cl-std=CL3.0", "-cl-std=CLC++"})
    EXPECT_EQ(result_of(build("inline " + kernel_storing("4"), language)), 4) << language;
}

TEST_P(UnusualCode, UnsupportedConstructsFailTheBuild) {
  EXPECT_THAT(failure_log(R"(kernel void k(global int* o) {
                private int* p = (private int*)(size_t)__builtin_alloca(*o);
                *o = p[o[1]];
              })"),
              HasSubstr("size that is not constant"));
  EXPECT_THAT(
      failure_log(
          "kernel void too_wide(global int* o) { local int x __attribute__((aligned(8192))); *o = x; }"),
      HasSubstr("can be aligned to at most"));
}

TEST_P(UnusualCode, ClangsBfloatTypeWorksOrFailsTheBuild) {
  const BuildResult built = try_build("kernel void k(global float* f) { __bf16 x = *f; *f = x * x; }");
  if (built.status != CL_SUCCESS) {
    EXPECT_THAT(built.log, testing::AnyOf(HasSubstr("cannot make code for the kernel 'k'"),
                                          HasSubstr("__bf16 is not supported")));  // Clang 19's message.
    return;
  }
  const Memory number = buffer_of<float>({3.001F});
  run(kernel(built.program, "k"), {{1}}, number);
  EXPECT_EQ(read<float>(number).front(), 9);
}

WEFT_ON_EVERY_DEVICE(UnusualCode);

}  // namespace
}  // namespace weft::test
