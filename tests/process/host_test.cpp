// The driver as a guest in an application.
#include "fixture.h"

namespace weft::test {
namespace {

using Host = ProcessTest;

TEST_F(Host, ListingDevicesStartsNothingAndNeedsLittleMemory) {
  int threads = 0, children = 1, kilobytes = 0;
  ASSERT_TRUE(std::istringstream(client("list_devices")) >> threads >> children >> kilobytes);
  EXPECT_EQ(threads, 1);
  EXPECT_EQ(children, 0);
  EXPECT_LT(kilobytes, 15'000);
  EXPECT_FALSE(fs::exists(cache));
}

TEST_F(Host, SeesNoChildSignalOrDescriptorOfTheDriver) { EXPECT_EQ(client("look_for_traces"), "done\n"); }

TEST_F(Host, UsesNoProcessorWhenIdle) { EXPECT_EQ(client("idle"), "asleep\n"); }

TEST_F(Host, MayReleaseObjectsAfterMainReturns) { EXPECT_EQ(client("release_after_main"), "0 0 0 0\n"); }

TEST_F(Host, MayExitWhileCommandsRunAndWait) {
  for (int round = 0; round < 5; ++round) EXPECT_EQ(client("exit_while_busy"), "leaving\n");
}

TEST_F(Host, MayForkAndGoOnInBothProcesses) { EXPECT_EQ(client("use_across_fork"), "child 1\nparent 1\n"); }

TEST_F(Host, MayCloseItsStandardStreams) { EXPECT_EQ(client("run_without_streams"), "works 1\n"); }

TEST_F(Host, HearsOfMistakesOnlyIfItAsks) {
  EXPECT_EQ(client("make_mistakes"), "");
  environment["WEFT_LOG"] = "error";
  EXPECT_THAT(client("make_mistakes"), testing::ContainsRegex("weft: clFlush.*queue.*weft: clBuildProgram"));
}

TEST_F(Host, IsNotStoppedBySettingsThatMakeNoSense) {
  for (const char* name :
       {"WEFT_THREADS", "WEFT_GANG_WIDTH", "WEFT_MAX_ISA", "WEFT_MEMORY_MB", "WEFT_CACHE_MB"})
    environment[name] = "-many";
  EXPECT_EQ(client("build", {storing("1")}), "value 1\n");
}

TEST_F(Host, MayCapTheDevicesThreadsAndMemory) {
  environment["WEFT_THREADS"] = "1";
  environment["WEFT_MEMORY_MB"] = "1024";
  EXPECT_THAT(
      run({build_folder / "bin/weft", "info", "--json"}),
      testing::AllOf(HasSubstr("\"compute_units\": 1,"), HasSubstr("\"global_memory_bytes\": 1073741824,")));
}

}  // namespace
}  // namespace weft::test
