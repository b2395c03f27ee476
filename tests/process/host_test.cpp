// Tests that the driver does not disturb the application that loads it, on any system.
#include "fixture.h"

namespace weft::test {
namespace {

using Host = ProcessTest;

TEST_F(Host, MayReleaseObjectsAfterMainReturns) { EXPECT_EQ(client("release_after_main"), "0 0 0 0\n"); }

TEST_F(Host, MayExitWhileCommandsRunAndWait) {
  for (int round = 0; round < 5; ++round) EXPECT_EQ(client("exit_while_busy"), "leaving\n");
}

TEST_F(Host, SeesErrorsLoggedOnlyWithWeftLog) {
  EXPECT_EQ(client("make_invalid_calls"), "");
  environment["WEFT_LOG"] = "error";
  EXPECT_THAT(client("make_invalid_calls"), ContainsPattern("weft: clFlush.*queue.*weft: clBuildProgram"));
}

TEST_F(Host, IsNotStoppedByInvalidSettings) {
  for (const char* name :
       {"WEFT_THREADS", "WEFT_GANG_WIDTH", "WEFT_MAX_ISA", "WEFT_MEMORY_MB", "WEFT_CACHE_MB"})
    environment[name] = "-many";
  EXPECT_EQ(client("build", {kernel_storing("1")}), "value 1\n");
}

}  // namespace
}  // namespace weft::test
