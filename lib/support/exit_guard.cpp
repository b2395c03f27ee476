#include "support/exit_guard.h"

#include <cstdlib>
#include <thread>

#include "support/threads.h"

namespace weft {
namespace {

constinit std::atomic<uint32_t> guards = 0;
constinit std::atomic<bool> is_exiting = false;

}  // namespace

ExitGuard::ExitGuard() {
  ++guards;
  allows_call_ = !is_exiting;
}

ExitGuard::~ExitGuard() { --guards; }

void ExitHandlers::add() {
  constexpr unsigned most_handlers = 32;
  static const uint64_t process = process_id();
  if (count_++ >= most_handlers) return;
  std::atexit([] {
    is_exiting = true;
    // In a forked child, and on Windows, the threads that held a guard no longer exist.
    while (guards != 0 && process_id() == process && !process_is_ending())
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  });
}

}  // namespace weft
