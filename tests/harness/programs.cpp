#include "harness/programs.h"

#include <fstream>
#include <random>
#include <sstream>

#include "support/environment.h"
#include "support/files.h"
#include "support/text.h"

namespace weft::test {

namespace fs = std::filesystem;

void default_variable(const std::string& name, const std::string& value) {
  if (!environment_variable(name)) set_environment_variable(name, value);
}

int rounds(int usually, int in_full) { return environment_variable("WEFT_TEST_FULL") ? in_full : usually; }

std::string read_text(const fs::path& path, bool as_lines) {
  std::ostringstream text;
  text << std::ifstream(path, as_lines ? std::ios::in : std::ios::binary).rdbuf();
  return text.str();
}

void write_text(const fs::path& path, const std::string& text) {
  std::ofstream(path, std::ios::binary) << text;
}

TestFolder::TestFolder()
    : path_(fs::temp_directory_path() / from_utf8(concat("weft é ж 語 ", std::random_device()()))) {
  fs::create_directories(path_);
}

TestFolder::~TestFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path built_program(const std::string& name) { return build_folder / (name + WEFT_PROGRAM_SUFFIX); }

ProcessCommand emulated(ProcessCommand command) {
  if (std::string_view(WEFT_EMULATOR).empty()) return command;
  command.arguments.insert(command.arguments.begin(), to_utf8(command.program));
  command.program = WEFT_EMULATOR;
  return command;
}

}  // namespace weft::test
