// Runs another program to its end, within limits. For tools: the driver's own helper is in helper_process.h.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace weft {

struct ChildCommand {
  std::filesystem::path program;  ///< Absolute.
  std::vector<std::string> arguments;
  /// Changes to this process's environment. A variable without a value is removed.
  std::map<std::string, std::optional<std::string>> environment;
  std::filesystem::path working_folder;
  std::filesystem::path output;  ///< The file that takes standard output and standard error.
};

struct ChildLimits {
  std::chrono::duration<double> time;
  uint64_t resident_bytes;
};

enum class ChildEnd : uint8_t { exited, crashed, out_of_time, out_of_memory, interrupted };

struct ChildResult {
  ChildEnd end = ChildEnd::exited;
  int exit_code = 0;
  std::string crash;  ///< What the system calls it, such as "Segmentation fault".
  std::chrono::duration<double> time{};
  uint64_t peak_resident_bytes = 0;
};

/// Stops the child early if it passes a limit or if interrupted() of console.h turns true, and leaves none of
/// the processes that it started running. Several threads may call this at once. Throws std::system_error if
/// the output cannot be written or no process can be made.
ChildResult run_child(const ChildCommand& command, const ChildLimits& limits);

/// Runs a program, which is sought on the PATH, as a shell would: with this process's environment and
/// terminal, and with Ctrl-C left to it. Returns its exit code, or 128 plus the signal that ended it. Throws
/// std::system_error if it cannot be started.
int run_attached(const std::vector<std::string>& words, bool output_to_errors);

/// Whether the system would run this file as a program.
bool is_program(const std::filesystem::path& path);

}  // namespace weft
