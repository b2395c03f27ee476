#pragma once

#include <stdexcept>
#include <string>

namespace weft::tool {

/// The tool's exit codes, which docs/tool.md promises to users. `exec` and `profile` may return any code of
/// their program.
enum class Exit : int {
  success = 0,
  failed = 1,  ///< A test, a kernel or a check failed.
  bad_input = 2,
  no_driver = 3,
  cannot_run = 127,  ///< The program of `exec` or `profile` cannot be started.
  interrupted = 130,
};

/// An error that ends the tool. Its message is one line that names the file or flag at fault.
struct Failure : std::runtime_error {
  Failure(Exit code, const std::string& message) : std::runtime_error(message), code(code) {}
  Exit code;
};

}  // namespace weft::tool
