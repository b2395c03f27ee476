#include "runtime/schedule/thread_pool.h"

#include <condition_variable>
#include <mutex>
#include <utility>

#include "support/threads.h"

namespace weft::thread_pool {
namespace {

using Clock = std::chrono::steady_clock;
using Lock = std::unique_lock<std::mutex>;

constexpr size_t stack_bytes =
    8 << 20;  ///< Large, since the application's callbacks and native kernels run on it.
constexpr std::chrono::seconds idle_time(2);
constexpr std::chrono::milliseconds tick(20);
// How long jobs must have waited before a thread is added, when the threads are blocked or are computing.
constexpr std::chrono::microseconds blocked_delay(1000);
constexpr std::chrono::microseconds computing_delay(8000);

std::atomic<unsigned> width = 4;

/// An intrusive FIFO list of jobs.
class JobList {
 public:
  size_t size() const { return size_.load(std::memory_order_relaxed); }
  bool is_empty() const { return size() == 0; }

  void push(Job& job) {
    (is_empty() ? first_ : last_->next) = &job;
    last_ = &job;
    size_.store(size() + 1, std::memory_order_relaxed);
  }
  Job& pop() {
    size_.store(size() - 1, std::memory_order_relaxed);
    return *std::exchange(first_, first_->next);
  }

 private:
  Job* first_ = nullptr;
  Job* last_ = nullptr;
  std::atomic<size_t> size_ = 0;  ///< May be read without the pool's lock.
};

/// Worker threads run the jobs. A monitor thread exists while jobs wait for a worker or for a tick: it adds
/// workers, and releases delayed jobs.
class Pool {
 public:
  bool submit(Job& job, std::shared_ptr<void>& owner) {
    Lock lock(mutex_);
    if (!has_worker_for_one_more()) {
      if (!alert_monitor()) return false;
      if (ready_.is_empty()) last_progress_ = Clock::now();
    }
    job.owner = std::move(owner);
    ready_.push(job);
    lock.unlock();
    job_ready_.notify_one();
    return true;
  }

  bool submit_at_tick(Job& job, std::shared_ptr<void>& owner) {
    const Lock lock(mutex_);
    if (delayed_.is_empty()) {
      if (!alert_monitor()) return false;
      next_tick_ = Clock::now() + tick;
    }
    job.owner = std::move(owner);
    delayed_.push(job);
    return true;
  }

  static inline thread_local Pool* of_this_worker = nullptr;
  std::atomic<unsigned> blocked = 0;  ///< Workers that are inside a MayBlock.

 private:
  bool start(void (Pool::*body)()) try {
    start_thread([this, body] { (this->*body)(); }, stack_bytes);
    return true;
  } catch (const std::exception&) {
    return false;
  }

  bool start_worker() {
    if (!start(&Pool::work)) return false;
    ++workers_;
    ++idle_;
    return true;
  }

  bool has_worker_for_one_more() { return idle_ > ready_.size() || (workers_ < width && start_worker()); }

  bool alert_monitor() {
    has_monitor_ = has_monitor_ || start(&Pool::monitor);
    monitor_needed_.notify_one();
    return has_monitor_;
  }

  void work() {
    of_this_worker = this;
    Lock lock(mutex_);
    const auto has_job = [&] { return !ready_.is_empty(); };
    while (has_job() || (idle_ <= width && job_ready_.wait_for(lock, idle_time, has_job))) {
      --idle_;
      run_first_job(lock);
      ++idle_;
    }
    --idle_;
    --workers_;
  }

  /// Runs the first job until it is done, or until another job is waiting. In that case it goes to the back
  /// of the list.
  void run_first_job(Lock& lock) {
    Job& job = ready_.pop();
    std::shared_ptr<void> owner = std::move(job.owner);
    if (!ready_.is_empty()) last_progress_ = Clock::now();
    lock.unlock();
    bool has_more = job.step();
    while (has_more && ready_.is_empty()) has_more = job.step();
    if (!has_more) owner.reset();
    lock.lock();
    if (!has_more) return;
    job.owner = std::move(owner);
    ready_.push(job);
  }

  void monitor() {
    Lock lock(mutex_);
    while (monitor_needed_.wait_for(lock, idle_time,
                                    [&] { return !ready_.is_empty() || !delayed_.is_empty(); })) {
      if (Clock::now() >= next_tick_) release_delayed();
      if (is_stalled() && !start_worker()) run_first_job(lock);
      if (!ready_.is_empty())
        monitor_needed_.wait_for(lock, blocked_delay);
      else if (!delayed_.is_empty())
        monitor_needed_.wait_for(lock, next_tick_ - Clock::now());
    }
    has_monitor_ = false;
  }

  void release_delayed() {
    if (ready_.is_empty()) last_progress_ = Clock::now();
    while (!delayed_.is_empty()) {
      if (has_worker_for_one_more()) job_ready_.notify_one();
      ready_.push(delayed_.pop());
    }
  }

  /// True if a worker should be added. More computing threads would only share the same cores, so the delay
  /// grows with their number.
  bool is_stalled() const {
    if (ready_.is_empty() || idle_ != 0) return false;
    const unsigned computing = workers_ - blocked;
    return Clock::now() - last_progress_ >=
           (computing < width ? blocked_delay : computing_delay * computing / width.load());
  }

  std::mutex mutex_;  ///< Guards the members below. No other lock of the runtime is taken while it is held.
  std::condition_variable job_ready_;
  std::condition_variable monitor_needed_;
  JobList ready_;
  JobList delayed_;
  unsigned workers_ = 0;
  unsigned idle_ = 0;  ///< Workers that have no job, or are still starting.
  bool has_monitor_ = false;
  Clock::time_point last_progress_;  ///< When a job last left `ready_`, or when that stopped being empty.
  Clock::time_point next_tick_;
};

thread_local unsigned blocking_scopes = 0;

}  // namespace

bool submit(Job& job, std::shared_ptr<void> owner) noexcept try {
  return per_process<Pool>().submit(job, owner);
} catch (const std::bad_alloc&) {
  return false;
}

bool submit_at_tick(Job& job, std::shared_ptr<void> owner) noexcept try {
  return per_process<Pool>().submit_at_tick(job, owner);
} catch (const std::bad_alloc&) {
  return false;
}

void widen_to(unsigned threads) {
  for (unsigned seen = width; seen < threads && !width.compare_exchange_weak(seen, threads);) {
  }
}

MayBlock::MayBlock() {
  if (Pool::of_this_worker != nullptr && blocking_scopes++ == 0) ++Pool::of_this_worker->blocked;
}

MayBlock::~MayBlock() {
  if (Pool::of_this_worker != nullptr && --blocking_scopes == 0) --Pool::of_this_worker->blocked;
}

}  // namespace weft::thread_pool
