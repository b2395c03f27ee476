#include "support/fork.h"

#include <thread>

#include "support/threads.h"

namespace weft {
namespace {

constexpr int max_fork_sleeps = 5000;
constexpr std::chrono::microseconds fork_sleep(50);

std::atomic<int> all_delays;
thread_local int own_delays;

/// Every live ForkSafeMutex. `mutex` guards the list, and is locked before any mutex in it.
struct SafeMutexes {
  std::mutex mutex;
  std::list<std::mutex*> newest_first;
};

SafeMutexes& safe_mutexes() {
  static SafeMutexes& all = *new SafeMutexes;
  return all;
}

void prepare_for_fork() {
  for (int sleeps = 0; sleeps < max_fork_sleeps && all_delays > own_delays; ++sleeps)
    std::this_thread::sleep_for(fork_sleep);
  safe_mutexes().mutex.lock();
  for (std::mutex* mutex : safe_mutexes().newest_first) mutex->lock();
}

void resume_after_fork() {
  for (std::mutex* mutex : safe_mutexes().newest_first) mutex->unlock();
  safe_mutexes().mutex.unlock();
}

[[gnu::constructor]] void watch_for_forks() {
  around_fork(prepare_for_fork, resume_after_fork, [] {
    all_delays = own_delays;
    resume_after_fork();
  });
}

}  // namespace

ForkSafeMutex::ForkSafeMutex() {
  SafeMutexes& all = safe_mutexes();
  const std::scoped_lock lock(all.mutex);
  position_ = all.newest_first.insert(all.newest_first.begin(), this);
}

ForkSafeMutex::~ForkSafeMutex() {
  SafeMutexes& all = safe_mutexes();
  const std::scoped_lock lock(all.mutex);
  all.newest_first.erase(position_);
}

DelaysForks::DelaysForks() {
  ++own_delays;
  ++all_delays;
}

DelaysForks::~DelaysForks() {
  --all_delays;
  --own_delays;
}

}  // namespace weft
