// Tests that the driver does not disturb the application that loads it, on Linux.
#include <algorithm>
#include <random>
#include <sstream>
#include <thread>

#include "fixture.h"

namespace weft::test {
namespace {

using Host = ProcessTest;

ptrdiff_t processes_in(const fs::path& folder) {
  return std::ranges::count_if(fs::directory_iterator("/proc"), [&](const fs::directory_entry& process) {
    std::error_code gone;
    return fs::equivalent(process.path() / "cwd", folder, gone);
  });
}

TEST_F(Host, ListingDevicesStartsNothingAndNeedsLittleMemory) {
  int threads = 0, children = 1, kilobytes = 0;
  ASSERT_TRUE(std::istringstream(client("list_devices")) >> threads >> children >> kilobytes);
  EXPECT_EQ(threads, 1);
  EXPECT_EQ(children, 0);
  EXPECT_TRUE(WEFT_SANITIZED || kilobytes < 15'000) << kilobytes;
  EXPECT_FALSE(fs::exists(cache));
}

TEST_F(Host, SeesNoChildSignalOrDescriptorOfTheDriver) { EXPECT_EQ(client("find_side_effects"), "done\n"); }

TEST_F(Host, SeesNoChildOrSignalAsASubreaper) { EXPECT_EQ(client("adopt_orphans"), "done\n"); }

TEST_F(Host, SeesNoChildOrSignalAsPid1) {
  if (!run("/bin/sh", {"-c", "unshare -rpf --mount-proc true || echo no"}).empty())
    GTEST_SKIP() << "this process is not allowed to create a PID namespace";
  EXPECT_EQ(run("/usr/bin/env",
                {"unshare", "-rpf", "--mount-proc", built_program("tests/test_client"), "adopt_orphans"}),
            "done\n");
}

TEST_F(Host, UsesNoProcessorWhenIdle) { EXPECT_EQ(client("idle"), "asleep\n"); }

TEST_F(Host, MayForkAndContinueInBothProcesses) {
  add_asan_option("detect_leaks=0");  // The child leaks the memory of the parent's threads.
  EXPECT_EQ(client("use_across_fork"), "child 1\nparent 1\n");
}

TEST_F(Host, MayForkWhileAnotherThreadIsInTheDriver) {
  if (WEFT_SANITIZED) GTEST_SKIP() << "a sanitizer's internal locks are not fork-safe";
  const std::string count = std::to_string(rounds(100, 1000));
  EXPECT_EQ(client("fork_while_busy", {count}), count + "\n");
}

TEST_F(Host, MayExitInAChildForkedWhileWorkersRun) {
  if (WEFT_SANITIZED) GTEST_SKIP() << "a sanitizer's internal locks are not fork-safe";
  const std::string count = std::to_string(rounds(3000, 50'000));
  EXPECT_EQ(client("fork_while_workers_run", {count}), count + "\n");
}

TEST_F(Host, MayForkAsSoonAsItHasWaitedForACommand) {
  if (WEFT_SANITIZED) GTEST_SKIP() << "a sanitizer's internal locks are not fork-safe";
  const std::string count = std::to_string(rounds(100, 1000));
  EXPECT_EQ(client("fork_as_a_command_ends", {count}), count + "\n");
}

TEST_F(Host, LosesNoSignalToTheDriversThreads) { EXPECT_EQ(client("wait_for_signal"), "received\n"); }

TEST_F(Host, KeepsItsFloatingPointModeAndKernelsKeepTheirs) {
  EXPECT_EQ(client("keep_float_mode"), "0.1 1 1\n");
}

TEST_F(Host, MayOpenAndCloseTheLoaderOrTheDropInLibraryOften) {
  add_asan_option("detect_leaks=0");  // ocl-icd does not free its list of drivers.
  for (const fs::path& library : {fs::path("libOpenCL.so.1"), build_folder / "sdk/lib/libOpenCL.so.1"})
    EXPECT_THAT(run(built_program("tests/reloader"), {library, "100"}),
                testing::MatchesRegex("100 (0|-[0-9])\n"));
}

TEST_F(Host, MayHaveALoaderThatMovesItsTables) { EXPECT_EQ(client("move_loader_table"), "works 1\n"); }

TEST_F(Host, MayHaveTwoLoadersAndCloseOne) { EXPECT_EQ(client("close_second_loader"), "works 1\n"); }

TEST_F(Host, DoesNotGrowWithBuildsOrLaunches) {
  if (WEFT_SANITIZED) GTEST_SKIP() << "a sanitizer keeps freed memory in quarantine";
  const std::string output = client("measure_growth", {std::to_string(rounds(100, 5000)), "1000000"});
  int kilobytes = 0, descriptors = 0, mappings = 0;
  ASSERT_TRUE(std::istringstream(output) >> kilobytes >> descriptors >> mappings) << output;
  RecordProperty("growth", output);
  EXPECT_LT(kilobytes, rounds(4000, 20'000));
  EXPECT_EQ(descriptors, 0);
  EXPECT_LT(mappings, 20);  // The C library keeps some threads' stacks and heaps.
}

TEST_F(Host, KeepsItsExitCodeWithWorkPendingAndLeavesNoProcess) {
  // Compiling 0.h takes 2^40 includes, so it runs for hours in almost no memory.
  for (int i = 0; i < 40; ++i) {
    const std::string next = "#include \"" + std::to_string(i + 1) + ".h\"\n";
    write_text(folder / (std::to_string(i) + ".h"), next + next);
  }
  write_text(folder / "40.h", "");
  std::mt19937 random(1);
  for (int left = rounds(20, 1000); left > 0; --left)
    ASSERT_EQ(run(built_program("tests/test_client"),
                  {"exit_with_work_pending", "0.h", std::to_string(random() % 50'000)}, 42),
              "");
  EXPECT_TRUE(eventually([&] { return processes_in(folder) == 0; }, exit_timeout));
}

TEST_F(Host, MayCloseItsStandardStreams) { EXPECT_EQ(client("run_without_streams"), "works 1\n"); }

TEST_F(Host, LeavesNoCompilerBehind) {
  const fs::path script = folder / "compiler";
  write_text(script, "#!/bin/sh\necho $$ >> started\nexec '" + built_program("bin/weft-compile").string() +
                         "' \"$@\"\n");
  fs::permissions(script, fs::perms::owner_all);
  environment["WEFT_COMPILER"] = script;
  EXPECT_EQ(client("build", {kernel_storing("1"), kernel_storing("2")}), "value 1\nvalue 2\n");
  const std::string started = read_text(folder / "started");
  ASSERT_THAT(started, testing::MatchesRegex("[0-9]+\n"));
  // /proc/PID/exe disappears when a process exits, even before it is reaped.
  const fs::path program = fs::path("/proc") / std::to_string(std::stoi(started)) / "exe";
  std::error_code gone;
  EXPECT_TRUE(eventually([&] { return !fs::exists(program, gone); }, std::chrono::seconds(5)));
}

}  // namespace
}  // namespace weft::test
