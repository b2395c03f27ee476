#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

namespace weft {

/// Runs the work of commands that find a device's arena in use. Entering the arena would wait until the
/// command in it ends, and that may be long, or be waiting for this one. So the caller starts on its own
/// thread, and the arena's workers join in as they come free.
class ConcurrentWork : public std::enable_shared_from_this<ConcurrentWork> {
 public:
  /// Has one of the arena's workers call a function, at any later time.
  using Enqueue = std::function<void(std::function<void()>)>;

  /// Calls `work`, which must not throw, for each number below `count`. The arena has `workers` to offer.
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

  std::mutex mutex_;  ///< Guards all below, and the jobs' counts.
  std::condition_variable job_ended_;
  std::list<Job*> unstarted_;  ///< Those with numbers left.
  size_t helpers_ = 0;         ///< Calls of `help` that have been enqueued and have not returned.
};

}  // namespace weft
