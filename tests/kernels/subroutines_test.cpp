// Tests functions that the CPU's compiler leaves as calls. The same kernel without optimisation, where every
// call is inlined, gives the expected values.
#include "logged_runs.h"

namespace weft::test {
namespace {

class Subroutines : public LoggedRuns {
 protected:
  /// `body` may use the id `i` and the variables `p` and `q`, which the kernel then stores.
  void check(const std::string& functions, const std::string& body, bool has_subroutines = true) {
    const std::string source = R"(
      typedef struct { uint limb[6]; ulong wide; uchar tag; } Big;
      constant uint table[] = {3, 5, 7, 11};
      #define MIX(r, a) for (int j = 0; j < 24; ++j) \
                          (r).limb[j % 6] = (r).limb[j % 6] * 77 + ((a).limb[(j + 1) % 6] >> 3) + (r).tag, (r).wide += (a).wide;
      )" + functions + R"(
      kernel void k(global uint* out) {
        uint i = get_global_id(0);
        Big p = {{i, 1, 2, 3, 4, 5}, i * 0x100000001, i}, q = {{9, i * i}, 8, 7};
      )" + body + R"(
        for (int j = 0; j < 6; ++j) out[i * 7 + j] = p.limb[j] - q.limb[j];
        out[i * 7 + 6] = p.tag + q.tag + (p.wide >> 16) + q.wide;
      })";
    std::vector<std::vector<cl_uint>> results;
    for (const char* options : {"", "-cl-opt-disable"}) {
      const Memory out = buffer<cl_uint>(700);
      run_logged(kernel_of(source, options), {{100}, {50}}, out);
      results.push_back(read<cl_uint>(out));
    }
    EXPECT_EQ(results[0], results[1]) << body;
    const testing::Matcher<std::string> mention = testing::HasSubstr("subroutines");
    expect_variants(has_subroutines ? mention : testing::Not(mention));
  }

  static constexpr const char* by_pointer =
      "__attribute__((noinline)) void f(Big* r, const Big* a) { MIX(*r, *a) }";
};
WEFT_ON_EVERY_DEVICE(Subroutines);

TEST_P(Subroutines, PointersMayCoincideOrNot) { check(by_pointer, "f(&p, &q); f(&q, &q); f(&q, &p);"); }

TEST_P(Subroutines, ACallWithUnknownPointersIsInlined) {
  check(by_pointer, "f(i & 1 ? &p : &q, &q); f(&p, i & 2 ? &p : &q);", false);
}

TEST_P(Subroutines, StructsMayBePassedAndReturnedByValue) {
  check("__attribute__((noinline)) Big f(Big r, Big a) { MIX(r, a) a.tag++; MIX(r, a) return r; }",
        "q = f(p, p); p = f(p, q);");
}

TEST_P(Subroutines, InactiveLanesNeitherLoopNorLoad) {
  check(R"(__attribute__((noinline)) void f(Big* r, uint n) {
             for (uint m = n; m != 3; ++m) r->tag += table[m];
             MIX(*r, *r) })",
        "if (i % 7 < 4) f(&p, i % 7); if (i == 77) f(&q, i - 76);");
}

TEST_P(Subroutines, AFunctionWithManyCallsNeedsNoAttribute) {
  std::string calls;
  for (int i = 0; i < 30; ++i) calls += "f(&p, &q); f(&q, &p);";
  check("void f(Big* r, const Big* a) { MIX(*r, *a) }", calls);
}

}  // namespace
}  // namespace weft::test
