#pragma once

#include <stdexcept>
#include <string>

namespace weft::tool {

/// The tool's exit codes. Users rely on them: see docs/tool.md.
enum class Exit {
  success = 0,
  tests_failed = 1,
  bad_input = 2,
  no_driver = 3,
  interrupted = 130,
};

/// Ends the tool with one line that names a file or flag and what is wrong with it.
struct Failure : std::runtime_error {
  Failure(Exit code, const std::string& message) : std::runtime_error(message), code(code) {}
  Exit code;
};

}  // namespace weft::tool
