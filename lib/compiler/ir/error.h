#pragma once

#include <stdexcept>

namespace weft {

/// An error in the user's program. Its message goes to the build log unchanged.
struct ProgramError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A bug in the compiler. The build log asks the user to report it.
struct InternalError : std::logic_error {
  using std::logic_error::logic_error;
};

}  // namespace weft
