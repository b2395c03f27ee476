#include <filesystem>
#include <fstream>

#include "fixture.h"
#include "harness/programs.h"
#include "support/files.h"

namespace weft::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Includes : public Frontend {
 protected:
  ~Includes() override { fs::current_path(original_folder_); }

  void write(const std::string& name, const std::string& text) const {
    fs::create_directories((folder_ / name).parent_path());
    std::ofstream(folder_ / name, std::ios::binary) << text;
  }

  std::string include_option(const std::string& name) const {
    return " -I \"" + to_utf8(folder_ / name) + "\"";
  }
  void change_directory(const std::string& name) const { fs::current_path(folder_ / name); }

  const std::string source_ = "#include \"value.h\"\n" + kernel_storing("VALUE");

 private:
  fs::path original_folder_ = fs::current_path();
  TestFolder owned_folder_;
  const fs::path& folder_ = owned_folder_.path();
};
WEFT_ON_EVERY_DEVICE(Includes);

TEST_P(Includes, SourcesAndHeadersMayBeSavedAsUtf16) {
  for (const int high : {0, 1}) {
    const auto saved = [&](const std::u16string& text) {
      std::string bytes;
      for (const char16_t unit : u"\uFEFF" + text)
        bytes += {static_cast<char>(unit >> 8 * high), static_cast<char>(unit >> 8 * (1 - high))};
      return bytes;
    };
    write("a/value.h", saved(u"// \u4E0A\r\n#define VALUE sizeof \"\u00E9\"\r\n"));
    const std::string source = saved({source_.begin(), source_.end()});
    const char* bytes = source.data();
    const size_t size = source.size();
    const Program whole(create(clCreateProgramWithSource, context(), 1, &bytes, &size));
    explain(clBuildProgram(whole, 0, nullptr, include_option("a").c_str(), nullptr, nullptr),
            "clBuildProgram");
    EXPECT_EQ(result_of(whole), 3);

    const Program cut_short(create(clCreateProgramWithSource, context(), 1, &bytes, nullptr));
    EXPECT_EQ(clBuildProgram(cut_short, 0, nullptr, "", nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
    EXPECT_THAT(build_log(cut_short), HasSubstr("UTF-16"));
  }
}

TEST_P(Includes, AChangedHeaderChangesTheProgram) {
  write("a/value.h", "#define VALUE 1");
  EXPECT_EQ(result_of(build(source_, include_option("a"))), 1);
  write("a/value.h", "#define VALUE 2");
  EXPECT_EQ(result_of(build(source_, include_option("a"))), 2);
}

TEST_P(Includes, ANewHeaderEarlierInTheSearchPathInvalidatesTheCache) {
  write("late/value.h", "#define VALUE 1");
  const std::string options = include_option("early") + include_option("late");
  EXPECT_EQ(result_of(build(source_, options)), 1);
  write("early/value.h", "#define VALUE 2");
  EXPECT_EQ(result_of(build(source_, options)), 2);
}

TEST_P(Includes, HasIncludeIsACacheDependency) {
  const std::string source =
      "#if __has_include(\"maybe.h\")\n" + kernel_storing("1") + "#else\n" + kernel_storing("2") + "#endif\n";
  EXPECT_EQ(result_of(build(source, include_option("a"))), 2);
  write("a/maybe.h", "");
  EXPECT_EQ(result_of(build(source, include_option("a"))), 1);
}

TEST_P(Includes, RelativePathsUseTheApplicationsWorkingDirectory) {
  write("a/value.h", "#define VALUE 1");
  write("b/value.h", "#include \"inner/more.h\"");
  write("b/inner/more.h", "#define VALUE 2");
  change_directory("a");
  EXPECT_EQ(result_of(build(source_)), 1);
  EXPECT_EQ(result_of(build(source_, "-I../b")), 2);
  change_directory("b");
  EXPECT_EQ(result_of(build(source_)), 2);
}

TEST_P(Includes, AMissingHeaderIsNamed) {
  EXPECT_THAT(failure_log(source_), HasSubstr("'value.h' file not found"));
}

TEST_P(Includes, EmbeddedHeadersOverrideFilesAndTheFirstDuplicateWins) {
  write("a/value.h", "#define VALUE 1");
  const Program headers[] = {program_of("#include \"deep/two.h\""), program_of("#define VALUE 2"),
                             program_of("#define VALUE 3")};
  const cl_program handles[] = {headers[0], headers[1], headers[2]};
  const char* names[] = {"value.h", "deep/two.h", "deep/two.h"};
  const Program object = program_of(source_);
  check(
      clCompileProgram(object, 0, nullptr, include_option("a").c_str(), 3, handles, names, nullptr, nullptr));
  EXPECT_EQ(result_of(Program(
                create(clLinkProgram, context(), 0, nullptr, "", 1, object.address(), nullptr, nullptr))),
            2);
}

}  // namespace
}  // namespace weft::test
