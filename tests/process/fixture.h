// The base class for tests that run programs as a user would. Each test has its own folder and kernel cache.
#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "harness/eventually.h"
#include "harness/patterns.h"
#include "harness/programs.h"
#include "support/environment.h"
#include "support/files.h"

namespace weft::test {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

/// Returns a kernel that stores the expression's value, which the client's `build` scenario prints.
inline std::string kernel_storing(const std::string& expression) {
  return "kernel void k(global int* out) { *out = " + expression + "; }";
}

constexpr std::chrono::seconds exit_timeout(20);

class ProcessTest : public testing::Test {
  TestFolder owned_folder_;
  mutable std::atomic<int> runs_ = 0;

 protected:
  /// Runs a program, expects it to exit with `exit_code`, and returns its stdout and stderr.
  std::string run(const fs::path& program, const std::vector<std::string>& arguments,
                  int exit_code = 0) const {
    const ProcessCommand command{.program = program,
                                 .arguments = arguments,
                                 .environment = environment,
                                 .working_folder = folder,
                                 .output = folder / ("output " + std::to_string(++runs_))};
    const ChildResult result =
        run_child(emulated(command), {std::chrono::minutes(rounds(2, 30)), uint64_t{2} << 30});
    const std::string output = read_text(command.output, /*as_lines=*/true);
    EXPECT_TRUE(result.end == ChildEnd::exited && result.exit_code == exit_code)
        << to_utf8(program) << testing::PrintToString(arguments) << " ended with " << result.exit_code << " "
        << result.crash << "\n"
        << output;
    return output;
  }

  /// Runs a scenario of client.cpp.
  std::string client(const std::string& scenario, std::vector<std::string> arguments = {}) const {
    arguments.insert(arguments.begin(), scenario);
    return run(built_program("tests/test_client"), arguments);
  }

  void add_asan_option(const std::string& option) {
    environment["ASAN_OPTIONS"] = environment_variable("ASAN_OPTIONS").value_or("") + ":" + option;
  }

  void use_no_compiler() { environment["WEFT_COMPILER"] = to_utf8(folder / "no such compiler"); }

  std::vector<fs::path> cached_files() const {
    std::vector<fs::path> files;
    for (const auto& entry : fs::recursive_directory_iterator(cache))
      if (entry.is_regular_file()) files.push_back(entry);
    return files;
  }

  bool is_cached(const std::string& source) {
    use_no_compiler();
    const bool ran = client("build", {source}).starts_with("value");
    environment.erase("WEFT_COMPILER");
    return ran;
  }

  const fs::path& folder = owned_folder_.path();
  const fs::path cache = folder / "cache";
  std::map<std::string, std::optional<std::string>> environment = {
      {"WEFT_CACHE_DIR", to_utf8(cache)},
      {"XDG_CACHE_HOME", to_utf8(folder / "user cache")},
      {"LOCALAPPDATA", to_utf8(folder / "user cache")},
      {"TMP", to_utf8(folder)},
      {"WEFT_GPU", "0"},
      {"WEFT_LOG", std::nullopt}};
};

}  // namespace weft::test
