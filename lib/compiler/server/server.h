#pragma once

#include <functional>

#include "protocol/messages.h"

namespace weft {

/// Serves one request. Every error becomes a failed reply with a log.
Reply answer(const Request& request);

/// Serves requests from standard input until it closes or stays idle for 30 seconds. All other output goes to
/// standard error.
void serve();

/// Runs `work` on a stack that is deep enough for generated kernels. If it crashes, the reason is written to
/// standard error before the process ends.
void run_guarded(const std::function<void()>& work);

}  // namespace weft
