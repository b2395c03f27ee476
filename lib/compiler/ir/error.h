#pragma once

#include <stdexcept>

namespace weft {

/// A fault in the user's program. Its message goes to the build log as it is.
struct ProgramError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A fault in the compiler. The log asks the user to report it.
struct InternalError : std::logic_error {
  using std::logic_error::logic_error;
};

}  // namespace weft
