#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>

namespace weft {

/// Starts a detached thread with asynchronous signals blocked, and a stack of the given size regardless of
/// `ulimit -s`. Throws std::system_error.
void start_thread(std::function<void()> work, size_t stack_bytes);

/// Runs `work` with asynchronous signals blocked. Threads that it starts inherit that mask.
void without_signals(const std::function<void()>& work);

/// Returns the bytes left on this thread's stack, including guard pages, or zero if that is unknown.
size_t free_stack_bytes();

uint64_t process_id();

/// Registers fork handlers, as pthread_atfork does. Any of them may be null. Does nothing on Windows.
void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)());

/// Returns a counter that each fork increments in the child.
uint32_t fork_generation();

/// True if the process is exiting and its other threads have been killed, possibly holding locks. Windows
/// does that before it runs the static destructors of DLLs.
bool process_is_ending();

/// Returns a singleton T that is never destroyed. A forked child gets a new one, because the threads that
/// used the old one do not exist there.
template <class T>
T& per_process() {
  struct Instance {
    uint32_t generation;
    T value;
  };
  static std::atomic<Instance*> current;
  const uint32_t generation = fork_generation();
  Instance* seen = current.load();
  if (seen != nullptr && seen->generation == generation) return seen->value;
  auto* fresh = new Instance{generation, {}};
  if (current.compare_exchange_strong(seen, fresh)) return fresh->value;
  delete fresh;
  return seen->value;
}

/// Returns the time of the monotonic clock, in nanoseconds.
inline uint64_t now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace weft
