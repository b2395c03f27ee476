// The driver as a guest in an application.
#include "fixture.h"

namespace weft::test {
namespace {

using Host = ProcessTest;

TEST_F(Host, MayReleaseObjectsAfterMainReturns) { EXPECT_EQ(client("release_after_main"), "0 0 0 0\n"); }

TEST_F(Host, MayExitWhileCommandsRunAndWait) {
  for (int round = 0; round < 5; ++round) EXPECT_EQ(client("exit_while_busy"), "leaving\n");
}

TEST_F(Host, HearsOfMistakesOnlyIfItAsks) {
  EXPECT_EQ(client("make_mistakes"), "");
  environment["WEFT_LOG"] = "error";
  EXPECT_THAT(client("make_mistakes"), ContainsPattern("weft: clFlush.*queue.*weft: clBuildProgram"));
}

TEST_F(Host, IsNotStoppedBySettingsThatMakeNoSense) {
  for (const char* name :
       {"WEFT_THREADS", "WEFT_GANG_WIDTH", "WEFT_MAX_ISA", "WEFT_MEMORY_MB", "WEFT_CACHE_MB"})
    environment[name] = "-many";
  EXPECT_EQ(client("build", {storing("1")}), "value 1\n");
}

}  // namespace
}  // namespace weft::test
