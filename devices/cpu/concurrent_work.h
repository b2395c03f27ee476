#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

namespace weft {

/// Runs commands that find the device's oneTBB arena occupied by another command. Entering the arena would
/// block until that command ends, which may take long, or never happen if it waits for this one. So the
/// caller starts the work on its own thread, and the arena's workers join in as they become free.
class ConcurrentWork : public std::enable_shared_from_this<ConcurrentWork> {
 public:
  /// Schedules a function to run later on one of the arena's workers.
  using Enqueue = std::function<void(std::function<void()>)>;

  /// Calls `work`, which must not throw, for each index below `count`, with the help of up to `workers` of
  /// the arena's threads. Returns when all calls have.
  void run(size_t count, const std::function<void(size_t)>& work, size_t workers, const Enqueue& enqueue);

 private:
  struct Job {
    const std::function<void(size_t)>& work;
    size_t count;
    size_t started = 0;
    size_t ended = 0;
  };

  void help();
  void run_next(Job& job, std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;  ///< Guards the members below, and the jobs' counters.
  std::condition_variable job_ended_;
  std::list<Job*> unstarted_;  ///< The jobs with indices that no thread has taken yet.
  size_t helpers_ = 0;         ///< Calls of `help` that have been enqueued and have not returned.
};

}  // namespace weft
