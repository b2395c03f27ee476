#include "cpu/concurrent_work.h"

namespace weft {

void ConcurrentWork::run(size_t count, const std::function<void(size_t)>& work, size_t workers,
                         const Enqueue& enqueue) {
  Job job{work, count};
  std::unique_lock lock(mutex_);
  for (; helpers_ < workers; ++helpers_) enqueue([self = shared_from_this()] { self->help(); });
  unstarted_.push_back(&job);
  while (job.started < count) run_next(job, lock);
  job_ended_.wait(lock, [&] { return job.ended == count; });
}

void ConcurrentWork::help() {
  std::unique_lock lock(mutex_);
  while (!unstarted_.empty()) run_next(*unstarted_.front(), lock);
  --helpers_;
}

void ConcurrentWork::run_next(Job& job, std::unique_lock<std::mutex>& lock) {
  const size_t number = job.started++;
  if (job.started == job.count) unstarted_.remove(&job);
  lock.unlock();
  job.work(number);
  lock.lock();
  if (++job.ended == job.count) job_ended_.notify_all();
}

}  // namespace weft
