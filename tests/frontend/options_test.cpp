#include "fixture.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

class Options : public Frontend {};
WEFT_ON_EVERY_DEVICE(Options);

TEST_P(Options, AnUnknownOptionIsNamedAndTheProgramCanStillBeBuilt) {
  const Program program = program_of(kernel_storing("7"));
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "-cl-mad", nullptr, nullptr), CL_INVALID_BUILD_OPTIONS);
  EXPECT_THAT(build_log(program), HasSubstr("'-cl-mad'"));
  check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  EXPECT_EQ(result_of(program), 7);
}

TEST_P(Options, MalformedOptionsAreInvalid) {
  for (const char* options :
       {"-D", "-I", "-DX=\"1", "-cl-std=CL9.9", "-create-library", "-load x.so", "word"}) {
    SCOPED_TRACE(options);
    EXPECT_NE(failure_log(kernel_storing("1"), options, CL_INVALID_BUILD_OPTIONS), "");
  }
}

TEST_P(Options, EveryStandardOptionIsAccepted) {
  EXPECT_EQ(
      value_of("3",
               "-cl-single-precision-constant -cl-denorms-are-zero -cl-fp32-correctly-rounded-divide-sqrt "
               "-cl-opt-disable -cl-strict-aliasing -cl-uniform-work-group-size -cl-no-subgroup-ifp "
               "-cl-mad-enable -cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only "
               "-cl-fast-relaxed-math -w -Werror -cl-std=CL1.2 -cl-kernel-arg-info -g"),
      3);
}

TEST_P(Options, SubnormalsAreFlushedOnlyOnRequest) {
  if (is_vulkan()) GTEST_SKIP() << "the option is only a hint there";
  const std::string is_kept = "({ volatile float x = FLT_MIN; as_int(x * 0.5f) != 0; })";
#if defined(__x86_64__) || defined(__i386__)
  if (__builtin_cpu_supports("fma") == 0 || std::getenv("WEFT_MAX_ISA")) GTEST_SKIP() << "flushing needs FMA";
#elif defined(__arm__)
  GTEST_SKIP() << "NEON always flushes";
#elif defined(__riscv)
  GTEST_SKIP() << "RISC-V cannot flush";
#endif
  EXPECT_EQ(value_of(is_kept, "-cl-denorms-are-zero"), 0);
  EXPECT_EQ(value_of(is_kept), 1);
}

TEST_P(Options, AnyWhiteSpaceSeparatesOptions) {
  EXPECT_EQ(value_of("A + B + C + D", "\t-DA=1\n-D B=20\r\n  -D\tC=300 -D D "), 322);
}

TEST_P(Options, QuotesAndBackslashesGroupAndEscape) {
  EXPECT_EQ(value_of("X", R"(-DX="1 + 2")"), 3);
  EXPECT_EQ(value_of("X", R"(-D 'X=4 + 5')"), 9);
  EXPECT_EQ(value_of("X", R"(-DX=6\ +\ 7)"), 13);
  EXPECT_EQ(value_of("X", R"(-DX='a')"), 'a');
  EXPECT_EQ(value_of("sizeof X", R"(-DX=\"four\")"), 5);
  EXPECT_EQ(value_of("F(4)", "-D F(x)=x*x"), 16);
}

TEST_P(Options, TheDefaultLanguageIsOpenClC12) {
  EXPECT_EQ(value_of("__OPENCL_C_VERSION__"), 120);
  EXPECT_EQ(value_of("__OPENCL_C_VERSION__", "-cl-std=CL1.1"), 110);
  EXPECT_EQ(value_of("__OPENCL_C_VERSION__", "-cl-std=CL3.0"), 300);
  EXPECT_EQ(value_of("__OPENCL_VERSION__", "-cl-std=CL1.1"), 310);
}

TEST_P(Options, MathsOptionsChangeLiteralsAndMacros) {
  WEFT_NEEDS(has("cl_khr_fp64"));
  EXPECT_EQ(value_of("sizeof 1.0"), 8);
  EXPECT_EQ(value_of("sizeof 1.0", "-cl-single-precision-constant"), 4);
  EXPECT_EQ(value_of("__FAST_RELAXED_MATH__", "-cl-fast-relaxed-math"), 1);
}

TEST_P(Options, WarningsCanBeSilencedOrFatal) {
  const std::string source = "#warning look here\n" + kernel_storing("1");
  EXPECT_THAT(build_log(build(source)), HasSubstr("look here"));
  EXPECT_EQ(build_log(build(source, "-w")), "");
  EXPECT_THAT(failure_log(source, "-Werror"), HasSubstr("look here"));
}

}  // namespace
}  // namespace weft::test
