// Runs third-party programs on Weft. tests/examples runs the C examples.
#include "fixture.h"

namespace weft::test {
namespace {

using Clients = ProcessTest;

TEST_F(Clients, ClinfoReportsNoError) {
  const std::string output = run("/usr/bin/env", {"clinfo"});
  EXPECT_THAT(output, testing::ContainsRegex("Platform Name +Weft\n"));
  EXPECT_THAT(output, HasSubstr("Preferred work group size multiple (kernel)"));
  // clinfo prints a failed query as `<where: get WHAT : error -30>`, and a result of the wrong size as a
  // mismatch.
  EXPECT_THAT(output, Not(testing::ContainsRegex(": error -?[0-9]|mismatch")));
}

TEST_F(Clients, PyOpenClRunsWithoutAWarningAndReloadsItsOwnBinaries) {
  // scripts/test unpacks PyOpenCL there.
  environment["PYTHONPATH"] = build_folder / "tests/unpacked/usr/lib/python3/dist-packages";
  const std::vector<std::string> command = {"-W", "error::UserWarning",
                                            WEFT_SOURCE_FOLDER "/examples/histogram.py"};
  const auto success =
      testing::MatchesRegex("Platform: Weft\nDevice: [^\n]+\nTime: [^\n]+\nResult: +all 256 [^\n]+\n");
  EXPECT_THAT(run("/usr/bin/python3", command), success);
  EXPECT_FALSE(fs::is_empty(folder / "user cache/pyopencl"));
  EXPECT_THAT(run("/usr/bin/python3", command), success);
}

}  // namespace
}  // namespace weft::test
