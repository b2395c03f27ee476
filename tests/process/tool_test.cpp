// Tests the parts of the `weft` tool that depend on the operating system. tests/tool covers the rest, on
// Linux only.
#include "fixture.h"
#include "support/files.h"
#include "support/folder_lock.h"

namespace weft::test {
namespace {

class Tool : public ProcessTest {
 protected:
  /// Runs one test of fake_suite.cpp, and returns the report.
  std::string report_of(const std::string& test, int exit_code, std::vector<std::string> options = {}) const {
    fs::create_directories(suite);
    fs::copy(built_program("tests/fake_suite"), suite / built_program("test_one").filename());
    options.insert(options.begin(), {"conformance", to_utf8(suite.parent_path()), "--json", "--test", test});
    return run(built_program("bin/weft"), options, exit_code);
  }

  const fs::path suite = folder / "cts" / "one";
};

TEST_F(Tool, ShowsTheCapsOnTheDevicesThreadsAndMemory) {
  environment["WEFT_THREADS"] = "1";
  environment["WEFT_MEMORY_MB"] = "256";
  environment["WEFT_LOCAL_MEMORY_KB"] = "48";
  EXPECT_THAT(
      run(built_program("bin/weft"), {"info", "--json"}),
      testing::AllOf(HasSubstr("\"compute_units\": 1,"), HasSubstr("\"global_memory_bytes\": 268435456,"),
                     HasSubstr("\"local_memory_bytes\": 49152,")));
}

TEST_F(Tool, PassesAnyArgumentToATestUnchanged) {
  const std::string argument = R"(ж "a\" b\\ \)";
  EXPECT_THAT(report_of("pass", 0, {"--arg", argument}), HasSubstr(R"("outcome": "pass")"));
  EXPECT_EQ(read_text(suite / "first argument"), argument);
}

TEST_F(Tool, ReportsAFailedTestsFirstError) {
  EXPECT_THAT(report_of("fail", 1, {"--output", to_utf8(folder)}),
              HasSubstr(R"("reason": "ERROR: as asked")"));
}

TEST_F(Tool, DistinguishesACrashFromAFailure) {
  add_asan_option("handle_segv=0");
  EXPECT_THAT(report_of("crash", 1), HasSubstr(R"("outcome": "crash")"));
}

TEST_F(Tool, StopsATestThatHangs) {
  EXPECT_THAT(report_of("hang", 1, {"--time-limit", "3"}), HasSubstr(R"("outcome": "timeout")"));
  EXPECT_TRUE(eventually([&] { return !FolderLock(suite).is_taken_by_another(); }, exit_timeout));
}

TEST_F(Tool, StopsATestThatTakesTooMuchMemory) {
  EXPECT_THAT(report_of("hog", 1, {"--memory-limit", "128M"}), HasSubstr(R"("outcome": "out_of_memory")"));
}

TEST_F(Tool, RefusesAFolderThatAnotherRunHasLocked) {
  const FolderLock another(folder);
  EXPECT_THAT(report_of("pass", 2, {"--output", to_utf8(folder)}), HasSubstr("another run"));
}

}  // namespace
}  // namespace weft::test
