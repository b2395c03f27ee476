// Runs programs as a user would, each test with a folder and a cache of its own.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "support/child_process.h"

namespace weft::test {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

inline const fs::path build_folder = WEFT_BUILD_FOLDER;
inline const fs::path driver_library = build_folder / "lib/libweft.so";

inline std::string read_text(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

inline void write_text(const fs::path& path, const std::string& text) {
  std::ofstream(path, std::ios::binary) << text;
}

/// A source for the client's `build` scenario, which prints the expression's value.
inline std::string storing(const std::string& expression) {
  return "kernel void k(global int* out) { *out = " + expression + "; }";
}

class ProcessTest : public testing::Test {
 protected:
  ProcessTest() { fs::create_directories(folder); }
  ~ProcessTest() override { fs::remove_all(folder); }

  /// Returns all that a program printed. It must succeed.
  std::string run(std::vector<std::string> words) const {
    const std::string command = testing::PrintToString(words);
    const ChildResult result = run_child({.program = "/usr/bin/env",
                                          .arguments = std::move(words),
                                          .environment = environment,
                                          .working_folder = folder,
                                          .output = folder / "output"},
                                         {std::chrono::seconds(120), uint64_t{2} << 30});
    const std::string output = read_text(folder / "output");
    EXPECT_TRUE(result.end == ChildEnd::exited && result.exit_code == 0)
        << command << " failed: " << result.crash << "\n"
        << output;
    return output;
  }

  /// Runs a scenario of client.cpp.
  std::string client(const std::string& scenario, std::vector<std::string> arguments = {}) const {
    arguments.insert(arguments.begin(), {build_folder / "tests/test_client", scenario});
    return run(std::move(arguments));
  }

  /// Makes the driver start a shell script, in which `compile` becomes the real compiler.
  void use_compiler(const std::string& script) {
    const fs::path path = folder / "compiler";
    write_text(path, "#!/bin/bash\nwords=(\"$@\")\ncompile() { exec '" +
                         (build_folder / "bin/weft-compile").string() + "' \"${words[@]}\"; }\n" + script +
                         "\n");
    fs::permissions(path, fs::perms::owner_all);
    environment["WEFT_COMPILER"] = path;
  }
  void use_no_compiler() { environment["WEFT_COMPILER"] = folder / "no such compiler"; }

  const fs::path folder = fs::temp_directory_path() / ("weft process " + std::to_string(getpid()));
  const fs::path cache = folder / "cache";
  std::map<std::string, std::optional<std::string>> environment = {
      {"WEFT_CACHE_DIR", cache}, {"XDG_CACHE_HOME", folder / "user cache"}, {"WEFT_LOG", std::nullopt}};
};

}  // namespace weft::test
