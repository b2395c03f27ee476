// The compiler is another process, which may be missing, crash, hang or be killed.
#include <thread>

#include "fixture.h"

namespace weft::test {
namespace {

using Compiler = ProcessTest;
using testing::ContainsRegex;

TEST_F(Compiler, OneProcessServesManyBuildsAndEndsWithTheApplication) {
  use_compiler("echo $$ >> started; compile");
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

TEST_F(Compiler, IfMissingIsNamedInTheLog) {
  use_no_compiler();
  EXPECT_THAT(client("build", {storing("1")}), ContainsRegex("^status -[0-9]+: .*no such compiler"));
}

TEST_F(Compiler, ACrashFailsOneBuildWithItsLastWords) {
  use_compiler("mkdir once 2>/dev/null || compile; echo 'I feel faint' >&2; ulimit -c 0; kill -SEGV $$");
  EXPECT_THAT(client("build", {storing("1"), storing("1")}),
              ContainsRegex("^status -11: .*crashed.*I feel faint.*\nvalue 1\n$"));
}

TEST_F(Compiler, LeavingWhileALargeSourceIsSentRaisesNoSigpipe) {
  use_compiler("exit 0");
  EXPECT_THAT(client("build", {std::string(100'000, ' ') + storing("1")}),
              ContainsRegex("^status -11: .*crashed"));
}

TEST_F(Compiler, NonsenseForAReplyFailsOneBuild) {
  use_compiler(R"(mkdir once 2>/dev/null || compile; printf '\4\0\0\0\0\0\0\0junk'; cat >/dev/null)");
  EXPECT_THAT(client("build", {storing("1"), storing("2")}),
              ContainsRegex("^status -11: .*reply.*\nvalue 2\n$"));
}

TEST_F(Compiler, ARunawayIsStopped) {
  use_compiler("exec sleep 100");
  environment["WEFT_COMPILE_SECONDS"] = "1";
  EXPECT_THAT(client("build", {storing("1")}), ContainsRegex("^status -11: .*WEFT_COMPILE_SECONDS"));
}

TEST_F(Compiler, IsReplacedIfKilledBetweenBuilds) {
  use_compiler("echo $$ > started; compile");
  EXPECT_EQ(client("build", {storing("1"), "!kill -KILL $(cat started)", storing("2")}),
            "value 1\nvalue 2\n");
}

TEST_F(Compiler, ACrashWhileMakingNativeCodeFailsOnlyThatLaunch) {
  // The cache then has the program, but no native code.
  use_compiler("compile");
  const std::string source = "kernel void k(global int* out) { *out = 5; }";
  environment["WEFT_GANG_WIDTH"] = "2";
  EXPECT_EQ(client("build", {source}), "value 5\n");
  environment["WEFT_GANG_WIDTH"] = "4";
  use_compiler("mkdir once 2>/dev/null || compile; ulimit -c 0; kill -SEGV $$");
  EXPECT_THAT(client("build", {source, source}), ContainsRegex("^launch failed: .*crashed.*\nvalue 5\n$"));
}

TEST_F(Compiler, IsNotNeededForABinaryThatHasRun) {
  EXPECT_EQ(client("export_binary", {storing("6")}), "value 6\n");
  fs::remove_all(cache);
  use_no_compiler();
  EXPECT_EQ(client("import_binary"), "value 6\n");
}

}  // namespace
}  // namespace weft::test
