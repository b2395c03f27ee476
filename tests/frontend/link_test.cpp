#include "fixture.h"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Linking : public Frontend {
 protected:
  Program compile(const std::string& source, const char* options = "") const {
    Program program = program_of(source);
    check(clCompileProgram(program, 0, nullptr, options, 0, nullptr, nullptr, nullptr, nullptr));
    return program;
  }

  BuildResult try_link(const std::vector<Program>& inputs, const char* options = "") const {
    const std::vector<cl_program> handles(inputs.begin(), inputs.end());
    cl_int status = CL_SUCCESS;
    const Program program(clLinkProgram(context(), 0, nullptr, options, handles.size(), handles.data(),
                                        nullptr, nullptr, &status));
    return {status, program.get() != nullptr ? build_log(program) : "", program};
  }

  Program link(const std::vector<Program>& inputs, const char* options = "") const {
    const BuildResult result = try_link(inputs, options);
    check(result.status, result.log);
    return result.program;
  }

  std::string link_failure_log(const std::vector<Program>& inputs) const {
    const BuildResult result = try_link(inputs);
    EXPECT_EQ(result.status, CL_LINK_PROGRAM_FAILURE);
    return result.log;
  }

  const std::string caller_ = "int helper(int);\n" + kernel_storing("helper(4)");
};
WEFT_ON_EVERY_DEVICE(Linking);

TEST_P(Linking, ObjectsAndLibrariesResolveEachOther) {
  const Program library =
      link({compile("extern constant int gap; int helper(int x) { return x + gap; }")}, "-create-library");
  EXPECT_EQ(result_of(link({compile(caller_), library, compile("constant int gap = 30;")})), 34);
}

TEST_P(Linking, StaticAndInlineFunctionsDoNotClash) {
  const std::string shared = "inline int both(int x) { return x + 1; }\n";
  EXPECT_EQ(
      result_of(link(
          {compile(shared + "static int own() { return 10; } int helper(int x) { return both(x) + own(); }"),
           compile(shared + "static int own() { return 200; } int helper(int);" +
                   kernel_storing("helper(both(1)) + own()"))})),
      213);
}

TEST_P(Linking, AKernelMayCallAKernelOfAnotherObject) {
  const Program callee = compile("kernel void inner(global int* out) { *out = 8; }");
  for (const std::string qualifier : {"kernel", ""}) {
    EXPECT_EQ(
        result_of(link(
            {callee, compile(qualifier +
                             " void inner(global int*); kernel void k(global int* out) { inner(out); }")})),
        8);
  }
}

TEST_P(Linking, ObjectsMayDifferInLanguageAndOptions) {
  EXPECT_EQ(result_of(link({compile(caller_, "-cl-std=CL3.0 -cl-fast-relaxed-math"),
                            compile("int helper(int x) { return -x; }", "-cl-std=CL1.1 -cl-opt-disable")})),
            -4);
}

TEST_P(Linking, AnUndefinedFunctionIsNamed) {
  EXPECT_THAT(failure_log(caller_), HasSubstr("'k' calls 'helper', which is not defined"));
  EXPECT_THAT(link_failure_log({compile(caller_)}), HasSubstr("'helper'"));
}

TEST_P(Linking, TheCLibraryAndTheCompilersPrimitivesAreUndefined) {
  EXPECT_THAT(failure_log("int memset(int);" + kernel_storing("memset(1)")), HasSubstr("'memset'"));
  EXPECT_THAT(failure_log("int __weft_lane(void);" + kernel_storing("__weft_lane()")),
              HasSubstr("'__weft_lane'"));
}

TEST_P(Linking, AnUndefinedVariableIsNamed) {
  EXPECT_THAT(failure_log("extern constant int limit;" + kernel_storing("limit")), HasSubstr("'limit'"));
}

TEST_P(Linking, AnUnreachableFunctionNeedNotBeDefined) {
  EXPECT_EQ(result_of(build("int absent(void); int unused(void) { return absent(); }" + kernel_storing("6"))),
            6);
}

TEST_P(Linking, ADuplicateDefinitionIsNamed) {
  const Program helper = compile("int helper(int x) { return x; }");
  EXPECT_THAT(link_failure_log({compile(caller_), helper, helper}), HasSubstr("helper"));
}

TEST_P(Linking, ACallMustMatchTheDefinitionsTypes) {
  EXPECT_THAT(link_failure_log({compile(caller_), compile("int helper(float x, float y) { return x + y; }")}),
              AllOf(HasSubstr("'helper'"), HasSubstr("other types")));
}

TEST_P(Linking, RecursionIsReportedWithItsCallChain) {
  EXPECT_THAT(failure_log("int odd(int); int even(int x) { return x ? odd(x - 1) : 1; }"
                          "int odd(int x) { return x ? even(x - 1) : 0; }" +
                          kernel_storing("even(*out)")),
              HasSubstr("'even' calls 'odd' calls 'even'"));
}

TEST_P(Linking, OnlyLinkOptionsAreAccepted) {
  const Program object = compile(kernel_storing("1"));
  EXPECT_EQ(try_link({object}, "-DX").status, CL_INVALID_LINKER_OPTIONS);
  EXPECT_EQ(try_link({object}, "-enable-link-options").status, CL_INVALID_LINKER_OPTIONS);
  EXPECT_EQ(result_of(link({object}, "-cl-fast-relaxed-math -cl-denorms-are-zero")), 1);
}

}  // namespace
}  // namespace weft::test
