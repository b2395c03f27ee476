// Compilations that no launch waits for.
#pragma once

#include <future>

#include "support/settings.h"
#include "support/threads.h"

namespace weft {

/// The time that launches must take before a compilation for them starts.
inline double hot_nanoseconds() { return 1e6 * static_cast<double>(settings().hot_milliseconds); }

/// With WEFT_HOT_MS=0, launches wait for the code that is otherwise compiled in the background.
inline bool waits_for_every_variant() { return settings().hot_milliseconds == 0; }

/// Runs `compile` on a new thread. The future is not valid if no thread can be started.
template <class Result>
std::future<Result> compile_in_background(std::function<Result()> compile, size_t stack_bytes = 256 << 10) {
  const auto job = std::make_shared<std::packaged_task<Result()>>(std::move(compile));
  std::future<Result> result = job->get_future();
  try {
    start_thread([job] { (*job)(); }, stack_bytes);
    return result;
  } catch (const std::exception&) {
    return {};
  }
}

template <class Result>
bool is_ready(const std::future<Result>& result) {
  return result.valid() && result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace weft
