// Tests how the driver handles a compiler process that is missing, crashes, hangs or is killed.
#include "fixture.h"
#include "support/files.h"
#include "support/folder_lock.h"
#include "support/process/helper_process.h"

namespace weft::test {
namespace {

class Compiler : public ProcessTest {
 protected:
  /// Makes the driver use fake_compiler.cpp. The first instance shows `behaviour`, and later ones work
  /// normally.
  void use_compiler(const std::string& behaviour) {
    environment["WEFT_COMPILER"] = to_utf8(built_program("tests/fake_compiler"));
    environment["FAKE_COMPILER"] = behaviour;
    environment["FAKE_COMPILER_FOLDER"] = to_utf8(folder);
  }

  std::string compilers_started() const { return read_text(folder / "started", /*as_lines=*/true); }
  bool compiler_ends() const {
    return eventually([&] { return !FolderLock(folder).is_taken_by_another(); }, exit_timeout);
  }
};

TEST_F(Compiler, OneProcessServesManyBuildsAndEndsWithTheApplication) {
  use_compiler("work");
  EXPECT_EQ(client("build", {kernel_storing("1"), kernel_storing("2")}), "value 1\nvalue 2\n");
  EXPECT_EQ(compilers_started(), "work\n");
  EXPECT_TRUE(compiler_ends());
}

TEST_F(Compiler, IfMissingIsNamedInTheLog) {
  use_no_compiler();
  EXPECT_THAT(client("build", {kernel_storing("1")}), ContainsPattern("^status -[0-9]+: .*no such compiler"));
}

TEST_F(Compiler, ACrashFailsOneBuildAndLogsItsOutput) {
  use_compiler("crash");
  EXPECT_THAT(client("build", {kernel_storing("1"), kernel_storing("1")}),
              ContainsPattern("^status -11: .*crashed.*fake compiler output.*invalid address.*\nvalue 1\n$"));
}

TEST_F(Compiler, ExitingWhileALargeSourceIsSentRaisesNoSigpipe) {
  use_compiler("exit");
  write_text(folder / "large.cl", std::string(3'000'000, ' ') + kernel_storing("1"));
  EXPECT_THAT(client("build", {"@large.cl"}), ContainsPattern("^status -11: .*crashed"));
}

TEST_F(Compiler, AMalformedReplyFailsOneBuild) {
  use_compiler("garbage");
  EXPECT_THAT(client("build", {kernel_storing("1"), kernel_storing("2")}),
              ContainsPattern("^status -11: .*reply.*\nvalue 2\n$"));
}

TEST_F(Compiler, IsKilledAtTheTimeLimit) {
  use_compiler("hang");
  environment["WEFT_COMPILE_SECONDS"] = "1";
  EXPECT_THAT(client("build", {kernel_storing("1")}), ContainsPattern("^status -11: .*WEFT_COMPILE_SECONDS"));
  EXPECT_TRUE(compiler_ends());
}

TEST_F(Compiler, IsRestartedIfItExitsBetweenRequests) {
  use_compiler("answer_once");
  EXPECT_EQ(client("build", {kernel_storing("1"), kernel_storing("2")}), "value 1\nvalue 2\n");
  EXPECT_EQ(compilers_started(), "answer_once\nwork\n");
}

TEST_F(Compiler, TimesOutWaitingForARequest) {
  HelperProcess compiler(built_program("tests/fake_compiler"), {"--short-timeout"});
  EXPECT_EQ(text_of(compiler.receive(8, HelperProcess::Deadline::clock::now() + std::chrono::minutes(1))),
            "timeout\n");
}

TEST_F(Compiler, RunningOutOfStackFailsOneBuild) {
  use_compiler("recurse");
  EXPECT_THAT(client("build", {kernel_storing("1"), kernel_storing("1")}),
              ContainsPattern("^status -11: .*out of stack.*\nvalue 1\n$"));
}

TEST_F(Compiler, ExchangesMessagesLargerThanAPipeBuffer) {
  write_text(folder / "large.h", std::string(3'000'000, '\n') + "#define VALUE 7\r\n");
  write_text(folder / "large.cl",
             std::string(3'000'000, ' ') + "\n#include \"large.h\"\n" + kernel_storing("VALUE"));
  EXPECT_EQ(client("build", {"@large.cl"}), "value 7\n");
}

TEST_F(Compiler, ACrashWhileMakingNativeCodeFailsOnlyThatLaunchWhenStrict) {
  // After this, the cache has the portable IR, but no native code for a gang width of 4.
  const std::string source = "kernel void k(global int* out) { *out = 5; }";
  environment["WEFT_GANG_WIDTH"] = "2";
  EXPECT_EQ(client("build", {source}), "value 5\n");
  environment["WEFT_GANG_WIDTH"] = "4";
  environment["WEFT_STRICT"] = "1";
  use_compiler("crash");
  EXPECT_THAT(client("build", {source, source}), ContainsPattern("^launch failed: .*crashed.*\nvalue 5\n$"));
}

TEST_F(Compiler, ACrashWhileMakingNativeCodeFallsBackToScalarCode) {
  environment["WEFT_GANG_WIDTH"] = "2";
  EXPECT_EQ(client("build", {kernel_storing("5")}), "value 5\n");
  environment["WEFT_GANG_WIDTH"] = "4";
  environment["WEFT_STRICT"] = "0";
  environment["WEFT_LOG"] = "info";
  use_compiler("crash");
  EXPECT_THAT(client("build", {kernel_storing("5")}),
              ContainsPattern("crashed.*Trying scalar code.*k: gangs of 1,.*value 5\n"));
}

TEST_F(Compiler, ACrashSavesTheRequestForReplay) {
  use_compiler("crash");
  const std::string log = client("build", {"#warning this very source\n" + kernel_storing("1")});
  const std::vector<fs::path> saved = cached_files();
  ASSERT_EQ(saved.size(), 1U);
  EXPECT_THAT(log, ContainsPattern("weft-compile --replay .*" + to_utf8(saved[0].filename())));
#ifndef _WIN32  // Under Wine, weft-compile.exe is a bridge that only serves the driver.
  EXPECT_THAT(run(built_program("bin/weft-compile"), {"--replay", to_utf8(saved[0])}),
              HasSubstr("this very source"));
#endif
}

TEST_F(Compiler, IsNotNeededForABinaryThatHasRun) {
  EXPECT_EQ(client("export_binary", {kernel_storing("6")}), "value 6\n");
  fs::remove_all(cache);
  use_no_compiler();
  EXPECT_EQ(client("import_binary"), "value 6\n");
}

TEST_F(Compiler, IsNeededForABinaryFromAHigherIsaLevel) {
  EXPECT_EQ(client("export_binary", {kernel_storing("6")}), "value 6\n");
  environment["WEFT_MAX_ISA"] = "sse2";
  environment["WEFT_CACHE"] = "0";
  EXPECT_EQ(client("import_binary"), "value 6\n");
  use_no_compiler();
#if defined(__x86_64__) || defined(__i386__)
  EXPECT_THAT(client("import_binary"), ContainsPattern("^launch failed: .*no such compiler"));
#else
  GTEST_SKIP() << "WEFT_MAX_ISA=sse2 lowers the ISA level only on x86";
#endif
}

}  // namespace
}  // namespace weft::test
