// Tests the driver's shared library: its dependencies, its symbols, and moving it.
#include "fixture.h"

namespace weft::test {
namespace {

using Library = ProcessTest;

const fs::path driver_library = build_folder / "lib/libweft.so";

TEST_F(Library, NeedsNeitherLlvmNorTheLoaderNorTheHostsCppLibrary) {
  const std::string dynamic = run(WEFT_READELF, {"--dynamic", driver_library});
  EXPECT_THAT(dynamic, HasSubstr("[libc.so"));
  EXPECT_THAT(dynamic, Not(testing::ContainsRegex("\\[lib(LLVM|clang|lld|OpenCL|stdc)")));
}

TEST_F(Library, HasNoLlvmLinkedIn) {
  const std::string symbols = run(WEFT_NM, {"--demangle", driver_library});
  EXPECT_NE(symbols.find(" weft::"), std::string::npos);
  EXPECT_EQ(symbols.find(" llvm::"), std::string::npos);
}

TEST_F(Library, FindsItsCompilerAfterBothAreMoved) {
  for (const char* file : {"lib/libweft.so", "bin/weft-compile"}) {
    fs::create_directories((folder / file).parent_path());
    if (std::error_code error; fs::create_hard_link(build_folder / file, folder / file, error), error)
      fs::copy(build_folder / file, folder / file);
  }
  environment["OCL_ICD_VENDORS"] = folder / "lib/libweft.so";
  environment["WEFT_LOG"] = "info";
  EXPECT_THAT(client("build", {kernel_storing("3")}),
              testing::ContainsRegex(folder.string() + "/.*weft-compile.*value 3"));
}

}  // namespace
}  // namespace weft::test
