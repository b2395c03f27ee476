#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include "support/windows/win32.h"

namespace weft {

struct ProcessStart {
  std::filesystem::path program;
  std::vector<std::string> arguments;
  std::wstring environment;  ///< An environment block. Empty to inherit this process's.
  std::filesystem::path working_folder;
  std::array<HANDLE, 3> streams;  ///< stdin, stdout and stderr. No other handle is inherited.
  /// If true, the process has no console, so it does not receive Ctrl-C, and shows no dialogue when it
  /// crashes. It and its descendants are killed when the Process is destroyed or this process exits.
  bool isolated = true;
};

class Process {
 public:
  /// Starts the process. Throws std::system_error.
  explicit Process(ProcessStart start);

  HANDLE handle() const { return process_.get(); }
  /// Kills the process and its descendants, and waits for the process to exit.
  void stop() const;

 private:
  SystemHandle job_;
  SystemHandle process_;
};

}  // namespace weft
