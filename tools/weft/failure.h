#pragma once

#include <stdexcept>
#include <string>

namespace weft::tool {

/// The tool's exit codes. Users rely on them: see docs/tool.md. `exec` and `profile` pass on any code.
enum class Exit : int {
  success = 0,
  failed = 1,  ///< A test, a kernel or a check.
  bad_input = 2,
  no_driver = 3,
  cannot_run = 127,  ///< As in shells.
  interrupted = 130,
};

/// Ends the tool with one line that names a file or flag and what is wrong with it.
struct Failure : std::runtime_error {
  Failure(Exit code, const std::string& message) : std::runtime_error(message), code(code) {}
  Exit code;
};

}  // namespace weft::tool
