// Tests programs that define functions with the same names as built-ins.
#include "fixture.h"

namespace weft::test {
namespace {

class Overloads : public Frontend {
 protected:
  void expect_value(const std::string& functions, const std::string& expression, int value,
                    std::initializer_list<const char*> languages = {"-cl-std=CL1.2", "-cl-std=CL3.0",
                                                                    "-cl-std=CLC++"}) const {
    for (const char* language : languages)
      EXPECT_EQ(
          result_of(build(functions + "\n" + kernel_storing(expression), std::string("-Werror ") + language)),
          value)
          << functions << " with " << language;
  }
};

TEST_P(Overloads, AnOverloadForAnotherTypeDoesNotHideTheBuiltIns) {
  for (const std::string qualifier : {"", "static ", "inline ", "__attribute__((overloadable)) "}) {
    const std::string own = qualifier + "float abs(float v) { return fabs(v) + 100; }";
    expect_value(own, "abs(*out - 16777217)", 16777217);
    expect_value(own, "abs(-2.0f)", 102);
  }
  expect_value("int fma(int a, int b, int c) { return a * b + c; }",
               "fma(0.5f, 6.0f, 1.0f) + 10 * fma(2, 3, 1)", 74);
}

TEST_P(Overloads, MayCallTheBuiltIn) {
  expect_value("__attribute__((overloadable)) int max(int a, int b, int c) { return max(max(a, b), c); }",
               "max(*out, 9, 3) + max((int2)(1, 20), 2).y", 29);
}

TEST_P(Overloads, WithTheSameParametersReplaceOnlyThatBuiltIn) {
  expect_value("static int min(int a, int b) { return 50; }", "min(1, 2) + min(2.5f, 3.0f) * 2", 55,
               {"-cl-std=CL1.2"});
  expect_value("int min(int a, int b) { return 50; }", "min(1, 2) + min(2.5f, 3.0f) * 2", 55);
}

TEST_P(Overloads, MayFollowACallOfTheBuiltInThatTheyReplace) {
  expect_value(R"(
    static __attribute__((overloadable)) float abs(float v) { return 1000; }
    int first(long x) { return abs(x); }
    static __attribute__((overloadable)) long abs(long v) { return 200; })",
               "first(-3) + abs(-3L) + abs(-40) + abs(1.0f)", 1243);
}

TEST_P(Overloads, AreHiddenByALocalVariable) {
  expect_value("float step(float v) { return v; } int f(int step) { return step + 1; }",
               "f(2) + step(1.0f, 2.0f) * 10 + step(100.0f)", 113);
}

TEST_P(Overloads, MayBeTemplatesOrComeFromANamespace) {
  const auto cpp = {"-cl-std=CLC++", "-cl-std=CLC++2021"};
  expect_value("template <class T> T max(T a, T b, T c) { return max(a, ::max(b, c)); }", "max(1, 7, 3)", 7,
               cpp);
  expect_value("namespace own { float abs(float v) { return 0; } } using own::abs;", "abs(-16777217)",
               16777217, cpp);
  expect_value("inline namespace own { float abs(float v) { return 0; } }", "abs(-16777217)", 16777217, cpp);
  expect_value(R"(
    struct Pair { int a, b; };
    int max(Pair p) { return max(p.a, p.b); }
    struct User { int get() { return max(max(Pair{1, 4}), 2); } };)",
               "User().get()", 4, cpp);
}

WEFT_ON_EVERY_DEVICE(Overloads);

}  // namespace
}  // namespace weft::test
