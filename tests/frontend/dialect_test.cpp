// Tests the source and the options that other platforms accept.
#include "fixture.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

class Dialect : public Frontend {
 protected:
  /// Expects a program that OpenCL C forbids to build with an empty log, and to store `value`.
  void expect_accepted(const std::string& definitions, const std::string& body, int value,
                       const std::string& options = "") const {
    const std::string source = definitions + "\nkernel void k(global int* out) {" + body + "}";
    SCOPED_TRACE(source);
    const Program program = build(source, options + " -Werror");
    EXPECT_EQ(build_log(program), "");
    EXPECT_EQ(result_of(program), value);
    EXPECT_THAT(failure_log(source, options + " -pedantic-errors"), HasSubstr("error"));
  }
};
WEFT_ON_EVERY_DEVICE(Dialect);

TEST_P(Dialect, VendorsOptionsAreAccepted) {
  for (const char* options :
       {"-cl-nv-maxrregcount=64 -cl-nv-opt-level 3 -cl-nv-arch sm_35",
        "-O3 -fno-bin-source -save-temps=x -Wb,-y", "-cl-intel-greater-than-4GB-buffer-required -s source.cl",
        "-Wall -Wextra -Wno-of-a-newer-compiler -O0 -g0",
        "-fno-strict-aliasing -ffp-contract=off -gline-tables-only"}) {
    const Program program = build(kernel_storing("3"), options);
    EXPECT_EQ(build_log(program), "") << options;
    EXPECT_EQ(result_of(program), 3);
  }
}

TEST_P(Dialect, VendorsOptionsTakeEffect) {
  EXPECT_EQ(value_of("__FAST_RELAXED_MATH__", "-ffast-math"), 1);
  EXPECT_EQ(value_of("__OPENCL_C_VERSION__", "-cl-nv-cstd=CL1.1"), 110);
  EXPECT_EQ(value_of("static_cast<int>(4.5f)", "-x clc++"), 4);
  const std::string unused = "kernel void k() { int x; }";
  EXPECT_THAT(build_log(build(unused, "-Wall")), HasSubstr("unused variable"));
  EXPECT_EQ(build_log(build(unused, "-Wall -Wno-unused-variable")), "");
  EXPECT_THAT(failure_log(unused, "-Werror=unused-variable"), HasSubstr("unused variable"));
}

TEST_P(Dialect, AMisspeltOptionIsStillAnError) {
  for (const std::string option : {"-cl-nv-verbos", "-cl-nv-maxrregcount", "-O9", "-fno-bin-sauce",
                                   "-Wunused-varible", "-Werror=al", "-gx", "-cl-intel-faster"})
    EXPECT_THAT(failure_log(kernel_storing("1"), option, CL_INVALID_BUILD_OPTIONS),
                HasSubstr("'" + option + "'"));
  EXPECT_THAT(failure_log(kernel_storing("1"), "-cl-nv-maxrregcount=many", CL_INVALID_BUILD_OPTIONS),
              HasSubstr("'many'"));
}

TEST_P(Dialect, HalfNeedsNoPragma) {
  WEFT_NEEDS(has("cl_khr_fp16"));
  EXPECT_EQ(value_of("({ half h = *out + 2049; h; })"), 2048);
}

TEST_P(Dialect, AWiderScalarIsConvertedForAVector) {
  WEFT_NEEDS(has("cl_khr_fp64"));
  const std::string four = "float4 v = (float4)(*out + 8);";
  expect_accepted("", four + "*out = (v * 0.25).y;", 2);
  expect_accepted("", four + "v /= 1.0 + 1.0; *out = (0.5 * v + 1.0 < 3.5).x * (v.x > 0 ? v : 1.0).z;", -4);
  expect_accepted("#define SCALE(v, x) ((v) * (x) * (x))", four + "*out = SCALE(v, SCALE(v, 0.5).x * 1.0).w;",
                  32);
  expect_accepted("", "uchar2 v = 250; *out = (v + 10).x + (get_global_size(0) + (int2)1).y;", 6);
  std::string many = four;
  for (int i = 0; i < 600; ++i) many += "v += 1.0;";
  expect_accepted("", many + "*out = v.x;", 608);
  EXPECT_THAT(failure_log("kernel void k(global int4* x) { *x *= 0.5f; }"), HasSubstr("rank"));
}

TEST_P(Dialect, APlainPointerMayPointAnywhere) {
  expect_accepted("void bump(int* p) { atomic_add(p, 2); ++*p; }",
                  "local int x; x = 4; bump(&x); bump(out); *out *= x;", 21);
  expect_accepted("",
                  "int own = 5, ndrange_t = 1; int* p = &own; if (*out) p = out; *out = *p * ndrange_t + "
                  "__OPENCL_C_VERSION__;",
                  125);
}

TEST_P(Dialect, AProgramThatChoosesNoVersionMayUseNewerFunctions) {
  expect_accepted("", "*out = ctz(8 + (int)get_global_linear_id());", 3);
  EXPECT_THAT(failure_log(kernel_storing("ctz(8)"), "-cl-std=CL1.2"), HasSubstr("ctz"));
}

TEST_P(Dialect, ALenientProgramStillNeedsUniformGroups) {
  const Kernel kernel = kernel_of("kernel void k(global int* out) { int* p = out; *p = 1; }");
  const Memory out = buffer<int>(1);
  set_arguments(kernel, out);
  EXPECT_EQ(try_run(kernel, {{5}, {2}}), CL_INVALID_WORK_GROUP_SIZE);
}

TEST_P(Dialect, TablesNeedNoAddressSpace) {
  expect_accepted("static const int steps[] = {3, 5}; int at(const int* p, int i) { return p[i]; }",
                  "*out = at(steps, *out + 1);", 5);
  expect_accepted("int at(int i) { static const int t[] = {7, 9}; return t[i]; }", "*out = at(*out);", 7);
  expect_accepted("int at(int i) { constant int t[] = {7, 9}; return t[i]; }",
                  "if (!*out) { constant int more = 2; *out = at(1) + more; }", 11);
  expect_accepted("static int two(void) { return 2; }", "*out = two();", 2, "-cl-std=CL1.1");
}

TEST_P(Dialect, StructsMayHaveBitFields) {
  expect_accepted("", "struct { uint low : 3, high : 5; } s = {*out + 9, 2}; *out = 10 * s.high + s.low;",
                  21);
}

TEST_P(Dialect, RecursionThatIsALoopIsAccepted) {
  EXPECT_EQ(result_of(build("int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }"
                            "int product(int n) { if (n < 2) return 1; return n * product(n - 1); }" +
                            kernel_storing("gcd(product(*out + 5), 56)"))),
            8);
  EXPECT_THAT(
      failure_log("int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }" + kernel_storing("f(*out)")),
      HasSubstr("'f' calls 'f'"));
}

TEST_P(Dialect, TheLogHasOnlyTheErrorsThatRemain) {
  const std::string log = failure_log("kernel void k(global float4* x) {\n *x *= 0.5;\n *x = missing; }");
  EXPECT_THAT(log, HasSubstr(":3:7: error"));
  EXPECT_THAT(log, testing::Not(HasSubstr("rank")));
}

TEST_P(Dialect, InlineAssemblyIsOnlyForNvidiasGpus) {
  WEFT_NEEDS(!is_nvidia());
  for (const char* source : {R"(kernel void k(global float* x) { asm("mov.f32 %0, 0.0;" : "=f"(*x)); })",
                             R"(__asm__("nop"); kernel void k() {})"})
    EXPECT_THAT(failure_log(source), HasSubstr("needs inline assembly"));
  EXPECT_EQ(value_of("({ int asm = 4; asm; })"), 4);
}

}  // namespace
}  // namespace weft::test
