// Compilations that no launch waits for.
#pragma once

#include <future>

#include "protocol/native_code.h"
#include "support/settings.h"
#include "support/threads.h"

namespace weft {

/// The time that launches must take before a compilation for them starts.
inline double hot_nanoseconds() { return 1e6 * static_cast<double>(settings().hot_milliseconds); }

/// With WEFT_HOT_MS=0, launches wait for the code that is otherwise compiled in the background.
inline bool waits_for_every_variant() { return settings().hot_milliseconds == 0; }

/// Runs `compile` on a new thread. The future is not valid if no thread can be started.
inline std::future<NativeCode> compile_in_background(std::function<NativeCode()> compile) {
  constexpr size_t stack_bytes = 256 << 10;
  const auto job = std::make_shared<std::packaged_task<NativeCode()>>(std::move(compile));
  std::future<NativeCode> code = job->get_future();
  try {
    start_thread([job] { (*job)(); }, stack_bytes);
    return code;
  } catch (const std::exception&) {
    return {};
  }
}

inline bool is_ready(const std::future<NativeCode>& code) {
  return code.valid() && code.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace weft
