// Files and other programs, for tests that need more than one process.
#pragma once

#include "support/files.h"
#include "support/process/child_process.h"

namespace weft::test {

inline const std::filesystem::path build_folder = from_utf8(WEFT_BUILD_FOLDER);

/// Sets an environment variable, unless it is set.
void default_variable(const std::string& name, const std::string& value);

/// How often to try something: `in_full` if WEFT_TEST_FULL is set, as scripts/trials does on demand.
int rounds(int usually, int in_full);

/// Lines end in "\n" on every system if `as_lines`.
std::string read_text(const std::filesystem::path& path, bool as_lines = false);
void write_text(const std::filesystem::path& path, const std::string& text);

/// A new folder, removed with this. Its name has spaces, and letters that no one code page of Windows has.
class TestFolder {
 public:
  TestFolder();
  TestFolder(const TestFolder&) = delete;
  ~TestFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// One of the build's programs, such as "bin/weft".
std::filesystem::path built_program(const std::string& name);

/// The same command for a program that this build made, which may need QEMU.
ProcessCommand emulated(ProcessCommand command);

}  // namespace weft::test
