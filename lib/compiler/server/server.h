#pragma once

#include <functional>

#include "protocol/messages.h"

namespace weft {

/// Does what a request asks. Any error becomes a failed reply with a log.
Reply answer(const Request& request);

/// Answers the requests on standard input until it ends or is silent for long. Whatever else is printed goes
/// to standard error.
void serve();

/// Runs `work` on a stack that is deep enough for generated kernels. If it crashes, the reason is written to
/// standard error before the process ends.
void run_guarded(const std::function<void()>& work);

}  // namespace weft
