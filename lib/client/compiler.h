#pragma once

#include <filesystem>

#include "protocol/messages.h"

namespace weft {

/// Returns the reply from the cache, or else from a weft-compile process. If the compiler is missing, crashes
/// or times out, the reply is a failure with the cause in its log. Concurrent calls each use their own
/// process.
Reply ask_compiler(const Request& request);
/// Like ask_compiler, but throws std::runtime_error with the log if the request fails.
Reply successful_reply(const Request& request);

/// Returns the path of weft-compile, or the path where it is expected if it is missing.
std::filesystem::path compiler_path();

/// Shuts down the idle compiler processes.
void dismiss_compilers();

}  // namespace weft
