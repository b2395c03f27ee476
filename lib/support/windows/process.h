#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include "support/windows/win32.h"

namespace weft {

struct ProcessStart {
  std::filesystem::path program;
  std::vector<std::string> arguments;
  std::wstring environment;  ///< Each entry ends in a NUL. Empty for this process's own.
  std::filesystem::path working_folder;
  std::array<HANDLE, 3> streams;  ///< Standard input, output and error. It inherits nothing else.
  /// If true, the process has no console, so it does not receive Ctrl-C, and shows no dialogue when it
  /// crashes. It and its descendants are killed when the Process is destroyed or this process exits.
  bool isolated = true;
};

class Process {
 public:
  /// Throws std::system_error.
  explicit Process(ProcessStart start);

  HANDLE handle() const { return process_.get(); }
  /// Ends it now, and waits for that.
  void stop() const;

 private:
  SystemHandle job_;
  SystemHandle process_;
};

}  // namespace weft
