// Runs other programs to completion, for the tool and the tests. The driver uses helper_process.h instead.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace weft {

struct ProcessCommand {
  std::filesystem::path program;  ///< An absolute path.
  std::vector<std::string> arguments;
  /// Changes to the inherited environment. A variable without a value is removed.
  std::map<std::string, std::optional<std::string>> environment;
  std::filesystem::path working_folder;
  std::filesystem::path output;  ///< The file that receives stdout and stderr.
};

struct ChildLimits {
  std::chrono::duration<double> time;
  uint64_t resident_bytes;
};

enum class ChildEnd : uint8_t { exited, crashed, out_of_time, out_of_memory, interrupted };

struct ChildResult {
  ChildEnd end = ChildEnd::exited;
  int exit_code = 0;
  std::string crash;  ///< The name of the signal or exception, such as "Segmentation fault".
  std::chrono::duration<double> time{};
  uint64_t peak_resident_bytes = 0;
};

/// Runs a program, and kills it if it exceeds a limit or interrupted() (console.h) becomes true. Processes
/// that it started never outlive the call. A program that cannot be executed exits with 127 and a line in its
/// output. Thread-safe. Throws std::system_error if the output file or the process cannot be created.
ChildResult run_child(const ProcessCommand& command, const ChildLimits& limits);

/// Runs a program as a shell would: it is searched for on the PATH, shares this process's environment and
/// terminal, and handles Ctrl-C itself. Returns its exit code, or 128 plus the number of the signal that
/// killed it. Throws std::system_error if it cannot be started.
int run_attached(const std::vector<std::string>& command_line, bool stdout_to_stderr);

/// True if the path names an executable file.
bool is_program(const std::filesystem::path& path);

}  // namespace weft
