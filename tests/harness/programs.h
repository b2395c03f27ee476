// Helpers for files, environment variables and child processes.
#pragma once

#include "support/files.h"
#include "support/process/child_process.h"

namespace weft::test {

inline const std::filesystem::path build_folder = from_utf8(WEFT_BUILD_FOLDER);

/// Sets an environment variable, unless it is already set.
void default_variable(const std::string& name, const std::string& value);

/// Returns the number of iterations for a test: `in_full` if WEFT_TEST_FULL is set (scripts/trials can set
/// it), otherwise `usually`.
int rounds(int usually, int in_full);

/// Returns a file's contents. With `as_lines` it reads in text mode, so lines end in "\n" on Windows too.
std::string read_text(const std::filesystem::path& path, bool as_lines = false);
void write_text(const std::filesystem::path& path, const std::string& text);

/// A temporary folder, which the destructor removes. To test the handling of paths, its name has spaces, and
/// characters that no single Windows code page covers.
class TestFolder {
 public:
  TestFolder();
  TestFolder(const TestFolder&) = delete;
  ~TestFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Returns the path of an executable in the build tree, such as "bin/weft".
std::filesystem::path built_program(const std::string& name);

/// Makes a command run under QEMU, if the executables of this build need it.
ProcessCommand emulated(ProcessCommand command);

}  // namespace weft::test
