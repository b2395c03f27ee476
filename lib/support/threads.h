#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>

namespace weft {

/// Starts a thread that nobody joins, that takes none of the application's signals, and whose stack does not
/// depend on the application's limits. Throws std::system_error.
void start_thread(std::function<void()> work, size_t stack_bytes);

/// While `work` runs, this thread takes none of the application's signals. Threads that it starts never do.
void without_signals(const std::function<void()>& work);

/// How far this thread's stack can still grow, guard pages included. Zero if that is unknown.
size_t free_stack_bytes();

uint64_t process_id();

/// Has a thread that forks call `before`, and then one of the others. Any may be null.
void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)());

/// Differs between a process and its forked children.
uint32_t fork_generation();

/// Whether the system has already stopped all other threads, wherever they were. Windows does that before it
/// runs the static destructors of DLLs.
bool process_is_ending();

/// A T that is never destroyed, and is made anew in a forked child, where the threads that used it are gone.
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

/// Nanoseconds on a clock that never goes back.
inline uint64_t now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace weft
