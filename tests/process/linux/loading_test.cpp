// Tests that loading and unloading kernels does not depend on the dynamic linker's list, its lock or /proc
// paths.
#include "fixture.h"

namespace weft::test {
namespace {

using Loading = ProcessTest;

TEST_F(Loading, APlugInMayLaunchReleaseAndWaitInItsConstructor) {
  for (const char* options : {"", "-g"}) EXPECT_EQ(client("open_plug_in", {options}), "value 2\n") << options;
}

TEST_F(Loading, WorksAfterTheMainThreadHasEnded) {
  add_asan_option("detect_leaks=0");  // LeakSanitizer cannot stop a process that has no main thread.
  EXPECT_EQ(client("outlive_main_thread"), "works 1\n");
}

/// The dynamic linker searches its whole list for each new object, so a list that grew would cost quadratic
/// time.
TEST_F(Loading, LiveProgramsAddNothingToTheDynamicLinkersList) {
  EXPECT_EQ(client("keep_programs", {"200"}), "200 0\n");
}

TEST_F(Loading, ATableOfAddressesIsRelocated) {
  const char* source = R"(kernel void k(global int* out) {
      constant char* constant words[] = {"zero", "one", "two"};
      *out = words[*out + 1][*out + 2]; })";
  EXPECT_EQ(client("build", {source}), "value " + std::to_string('e') + "\n");
}

}  // namespace
}  // namespace weft::test
