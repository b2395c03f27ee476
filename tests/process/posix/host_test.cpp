// The driver as a guest in an application on Linux.
#include <sstream>
#include <thread>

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

TEST_F(Host, MayForkAndGoOnInBothProcesses) { EXPECT_EQ(client("use_across_fork"), "child 1\nparent 1\n"); }

TEST_F(Host, MayCloseItsStandardStreams) { EXPECT_EQ(client("run_without_streams"), "works 1\n"); }

TEST_F(Host, TrustsNoCacheThatOthersCanWriteTo) {
  EXPECT_EQ(client("build", {storing("1")}), "value 1\n");
  fs::permissions(cache, fs::perms::all);
  EXPECT_FALSE(is_cached(storing("1")));
}

TEST_F(Host, LeavesNoCompilerBehind) {
  const fs::path script = folder / "compiler";
  write_text(script, "#!/bin/sh\necho $$ >> started\nexec '" + built_program("bin/weft-compile").string() +
                         "' \"$@\"\n");
  fs::permissions(script, fs::perms::owner_all);
  environment["WEFT_COMPILER"] = script;
  EXPECT_EQ(client("build", {storing("1"), storing("2")}), "value 1\nvalue 2\n");
  const std::string started = read_text(folder / "started");
  ASSERT_THAT(started, testing::MatchesRegex("[0-9]+\n"));
  // A process that has ended has no program, even before it is reaped.
  const fs::path program = fs::path("/proc") / std::to_string(std::stoi(started)) / "exe";
  std::error_code gone;
  for (int tries = 0; tries < 500 && fs::exists(program, gone); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_FALSE(fs::exists(program, gone));
}

}  // namespace
}  // namespace weft::test
