#pragma once

#include <filesystem>

#include "protocol/messages.h"

namespace weft {

/// Answers from the cache, or else from a weft-compile process. A compiler that is missing, crashes or takes
/// too long gives a failed reply whose log says so. Calls from several threads run side by side.
Reply ask_compiler(const Request& request);

/// Where weft-compile is, or should be.
std::filesystem::path compiler_path();

/// Lets the idle compiler processes go.
void dismiss_compilers();

}  // namespace weft
