// The part of run_child that each operating system implements.
#pragma once

#include <memory>
#include <string_view>

#include "support/process/child_process.h"

namespace weft {

/// A running child process. It does not receive Ctrl-C, and is killed if this process dies.
class SupervisedProcess {
 public:
  /// Throws std::system_error if the output file or the process cannot be created.
  explicit SupervisedProcess(const ProcessCommand& command);
  ~SupervisedProcess();

  /// Waits for at most `timeout`, and returns true if the child has exited.
  bool wait(std::chrono::milliseconds timeout);
  /// The child's resident memory: the current amount on Linux, and the peak so far on Windows.
  uint64_t resident_bytes() const;
  /// Kills the child and its descendants if they still run. Returns how the child ended and its peak memory.
  ChildResult finish();

 private:
  /// What a program that cannot be executed appears to have done. Shells use the same exit code.
  static constexpr int cannot_run_exit_code = 127;
  static constexpr std::string_view cannot_run_message = "error: the program cannot be run\n";

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
