// Tests volatile accesses, and loops that spin until another work-item or the host writes memory. Most of
// these tests hang if they fail.
#include <atomic>
#include <thread>

#include "support/text.h"
#include "ways.h"

namespace weft::test {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr const char* cl3 = "-cl-std=CL3.0";

using Volatile = EveryWay;

TEST_P(Volatile, PreventsReassociationUnderFastMaths) {
  const auto rounded = [](uint32_t i) { return i + 1; };
  const std::string big = "12582912.0f";
  for (const std::string& rounding : {
           concat("volatile float t = x + ", big, "; x = t - ", big, ";"),
           concat("volatile float t[2]; t[n] = x + ", big, "; x = t[n] - ", big, ";"),
           concat("volatile global float* t = (global float*)data + i; *t = x + ", big, "; x = *t - ", big,
                  ";"),
           concat("volatile global float* t = (global float*)data + 3 * i; *t = x + ", big, "; x = *t - ",
                  big, ";"),
           concat("volatile local float t[1024]; int l = get_local_id(0); if (o[i] < 999) { t[l] = x + ", big,
                  "; x = t[l] - ", big, "; }"),
       })
    expect_each("float x = o[i] + 0.75f * sign((float)get_global_size(0) - n);" + rounding + "o[i] = x;",
                rounded, 0, "-cl-fast-relaxed-math");
}

TEST_P(Volatile, AccessesUnderABranchTouchOnlyTheirOwnElements) {
  expect_each("volatile global uint* v = o; if (data[i] % 3 == 0) v[i] = v[i] + 7;",
              [](uint32_t i) { return i % 3 == 0 ? i + 7 : i; });
}

WEFT_ON_EVERY_DEVICE(Volatile);

class Waiting : public EveryDevice {
 protected:
  /// Checks forward progress. A work-item of the first sub-group runs the loop `wait`, which can end only
  /// after the work-group's last work-item has set `*s` to 1.
  void expect_progress(const std::string& wait) const {
    const Memory out = buffer<int>(64);
    run(kernel_of(R"(
      kernel void k(global int* out, global atomic_int* s) {
        local int box[64];
        volatile global int* plain = (volatile global int*)s;
        if (get_sub_group_id() == 0) { if (get_sub_group_local_id() == 0) { )" +
                      wait + R"( } }
        else if (get_local_id(0) == 63) atomic_fetch_add(s, 1);
        out[get_local_id(0)] += 1;
      })",
                  cl3),
        {{64}, {64}}, out, buffer<int>(1));
    EXPECT_THAT(read<int>(out), Each(1)) << wait;
  }

  /// Allocates ints in fine-grained SVM, which the host may write while a kernel runs.
  std::shared_ptr<int[]> shared_ints(size_t count) const {
    void* memory =
        clSVMAlloc(context(), CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS,
                   count * sizeof(int), 0);
    return {static_cast<int*>(memory), [this](int* ints) { clSVMFree(context(), ints); }};
  }

  /// Checks that a launch which may spin does not run inside the enqueue call. `body` ends at once if
  /// `flag[0]` is 0, and first runs 20 times that way. It is then launched with the flag set, and the host
  /// clears the flag only after the enqueue returns.
  void expect_enqueue_to_return(const std::string& body) const {
    const auto flag = shared_ints(2);
    const Kernel kernel = kernel_of("kernel void k(global int* flag) {" + body + "}", cl3);
    flag[0] = flag[1] = 0;
    for (int i = 0; i < 20; ++i) run(kernel, {{1}, {1}}, SvmPointer{flag.get()});
    flag[0] = flag[1] = 1;
    const Event launched = launch(kernel, {{1}, {1}});
    std::atomic_ref(flag[1]).store(0);
    std::atomic_ref(flag[0]).store(0);
    EXPECT_EQ(wait(launched), CL_COMPLETE);
  }
};

TEST_P(Waiting, ASemaphoreLetsOtherSubGroupsRun) {
  expect_progress(
      "for (;;) { int v = atomic_load(s); if (v > 0 && atomic_compare_exchange_strong(s, &v, v - 1)) break; "
      "}");
  expect_progress("while (atomic_fetch_sub(s, 1) <= 0) atomic_fetch_add(s, 1);");
  expect_progress(
      "for (int v = 0;;) if (atomic_compare_exchange_strong(s, &v, v > 0 ? v - 1 : v) && v > 0) break;");
}

TEST_P(Waiting, APollingLoopYieldsHoweverTheValueReachesItsExitCondition) {
  expect_progress("box[out[0]] = 0; while (box[out[0] & 1] == 0) box[out[0] & 3] = atomic_load(s);");
  expect_progress("int seen[4] = {0}; while (seen[out[0] & 1] == 0) seen[out[0] & 3] = *plain;");
  expect_progress("while (atomic_fetch_add(s, out[0]) == 0);");
  expect_progress("while (*(global int*)s == 0) mem_fence(CLK_GLOBAL_MEM_FENCE);");
  expect_progress("if (out[0]) goto b; a: if (*plain) goto c; b: if (!atomic_load(s)) goto a; c:;");
}

TEST_P(Waiting, ATestAndTestAndSetLockMakesProgress) {
  const Memory state = buffer<int>(2);
  run(kernel_of(R"(
    kernel void k(volatile global int* o) {
      int v;
      do v = o[0]; while ((v & 1) || atomic_cmpxchg(o, v, v | 1) != v);
      o[1] += 1;
      atomic_inc(o);
    })"),
      {{1024}, {64}}, state);
  EXPECT_THAT(read<int>(state), ElementsAre(2048, 1024));
}

TEST_P(Waiting, AGroupSeesFlagsThatTheHostSets) {
  const auto flags = shared_ints(16);
  std::fill_n(flags.get(), 16, 0);
  const Kernel kernel = kernel_of(R"(
    kernel void k(volatile global int* ready) {
      while (!work_group_all(ready[get_local_id(0)]));
    })",
                                  cl3);
  set_arguments(kernel, SvmPointer{flags.get()});
  const Event launched = launch(kernel, {{16}, {16}});
  std::this_thread::sleep_for(std::chrono::milliseconds(200));  // Lets the kernel start spinning.
  for (size_t i = 0; i < 16; ++i) std::atomic_ref(flags[i]).store(1);
  EXPECT_EQ(wait(launched), CL_COMPLETE);
}

TEST_P(Waiting, AnUnboundedLoopNeverRunsInsideTheEnqueueCall) {
  expect_enqueue_to_return("while (work_group_any(atomic_load((global atomic_int*)flag)));");
  // This loop has no atomic or volatile access to show that it waits. The host's data alone decides how long
  // it runs.
  expect_enqueue_to_return(
      "int steps = 0; for (int at = flag[0]; at != 0; at = flag[at]) ++steps; flag[0] = steps & 0;");
}

WEFT_ON_EVERY(CPU, Waiting);

}  // namespace
}  // namespace weft::test
