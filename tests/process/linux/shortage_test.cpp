// Tests the driver under resource limits, and when allocations or threads fail.
#include <sched.h>

#include "shell.h"

namespace weft::test {
namespace {

/// Returns a short source whose macro expansion needs more memory than any machine has.
std::string doubling_source() {
  std::string text = "1";
  for (int depth = 0; depth < 50; ++depth) text.insert(0, "TWICE(") += ")";
  return "#define TWICE(x) x + x\n" + kernel_storing(text);
}

class Shortage : public ShellTest {
  void SetUp() override {
    if (WEFT_SANITIZED) GTEST_SKIP() << "a sanitizer has its own allocator, threads and address space layout";
  }
};

TEST_F(Shortage, EachFailedAllocationIsAnErrorWithAReasonOrDoesNoHarm) {
  for (const char* use_cache : {"1", "0"}) {
    environment["WEFT_CACHE"] = use_cache;
    EXPECT_THAT(client("fail_each_allocation"), testing::MatchesRegex("refused [0-9]{2,}\n"));
    if (rounds(1, 2) == 1) break;
  }
}

TEST_F(Shortage, KernelsRunWhenNoThreadCanBeCreated) { EXPECT_EQ(client("run_without_threads"), "100000\n"); }

TEST_F(Shortage, OneGibibyteOfAddressSpaceSufficesAndExhaustionHasAReason) {
  EXPECT_THAT(client_after("ulimit -v 1048576", {"exhaust_addresses"}),
              ContainsPattern("^-4 .*cannot allocate.*\nworks 1\n$"));
}

TEST_F(Shortage, ACompilerThatNeedsTooMuchMemoryIsStopped) {
  environment["WEFT_COMPILE_MB"] = "500";
  EXPECT_THAT(client("build", {doubling_source(), kernel_storing("1")}),
              ContainsPattern("^status -11: .*500 MiB.*WEFT_COMPILE_MB.*\nvalue 1\n$"));
}

TEST_F(Shortage, ACompilerThatRunsOutOfAddressSpaceFailsOneBuild) {
  EXPECT_THAT(client_after("ulimit -v 1048576", {"build", doubling_source(), kernel_storing("1")}),
              ContainsPattern("^status -11: .*memory.*\nvalue 1\n$"));
}

TEST_F(Shortage, TheDeviceFollowsTheAffinityMask) {
  EXPECT_THAT(
      client_after("taskset -pc " + std::to_string(sched_getcpu()) + " $$ >/dev/null", {"show_resources"}),
      testing::MatchesRegex("1 [0-9]+ 1\n"));
}

TEST_F(Shortage, TheDeviceFollowsControlGroupsOfBothVersions) {
  if (!can_mount()) GTEST_SKIP() << "this process is not allowed to create a mount namespace";
  const std::string start =
      "mount --bind groups /proc/$$/cgroup; mount -t tmpfs none /sys/fs/cgroup; cd /sys/fs/cgroup;";
  write_text(folder / "groups", "0::/outer/inner\n");
  EXPECT_EQ(client_after_mounts(start + R"(mkdir -p outer/inner; echo 50000 100000 >outer/cpu.max
                echo max 100000 >outer/inner/cpu.max; echo max >outer/memory.max
                echo 805306368 >outer/inner/memory.max)",
                                {"show_resources"}),
            "1 768 1\n");
  write_text(folder / "groups", "4:memory:/job\n3:cpu,cpuacct:/job\n");
  EXPECT_EQ(
      client_after_mounts(
          start + R"(mkdir -p memory/job cpu,cpuacct/job; echo 536870912 >memory/job/memory.limit_in_bytes
                echo 100000 | tee cpu,cpuacct/job/cpu.cfs_quota_us >cpu,cpuacct/job/cpu.cfs_period_us)",
          {"show_resources"}),
      "1 512 1\n");
}

}  // namespace
}  // namespace weft::test
