#include "support/threads.h"

#include <pthread.h>
#include <unistd.h>

#include <memory>

#include "support/affinity.h"
#include "support/posix/descriptor.h"
#include "support/posix/signals_blocked.h"

namespace weft {

void start_thread(std::function<void()> work, size_t stack_bytes) {
  using Work = std::function<void()>;
  const auto run = [](void* argument) -> void* {
    adopt_driver_affinity();
    (*std::unique_ptr<Work>(static_cast<Work*>(argument)))();
    return nullptr;
  };
  auto* owned = new Work(std::move(work));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  const SignalsBlocked blocked;
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, run, owned);
  pthread_attr_destroy(&attributes);
  if (error == 0) return;
  delete owned;
  throw_errno("cannot start a thread", error);
}

void without_signals(const std::function<void()>& work) {
  const SignalsBlocked blocked;
  work();
}

void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)()) {
  pthread_atfork(before, in_parent, in_child);
}

uint64_t process_id() { return getpid(); }

uint32_t fork_generation() {
  static std::atomic<uint32_t> generation;
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] { ++generation; });
  return generation.load(std::memory_order_relaxed);
}

bool process_is_ending() { return false; }

}  // namespace weft
