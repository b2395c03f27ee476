#include "cpu/workers.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_scheduler_observer.h>

#include "cpu/concurrent_work.h"
#include "cpu/start_workers.h"

namespace weft {

/// A oneTBB arena. Its size is fixed, so it is replaced by a larger one when more threads are allowed.
class Workers::Arena {
 public:
  explicit Arena(size_t size) : threads(static_cast<int>(size)), size(size) {
    if (has_driver_affinity()) unbinder_.observe(true);
  }

  /// Calls `work`, which must not throw, for each index below `count`.
  template <class Work>
  void run(size_t count, const Work& work) {
    if (is_in_use_.exchange(true, std::memory_order_acquire)) {
      return concurrent_->run(count, work, size - 1,
                              [&](std::function<void()> help) { threads.enqueue(std::move(help)); });
    }
    const auto leave = [](std::atomic<bool>* flag) { flag->store(false, std::memory_order_release); };
    const std::unique_ptr<std::atomic<bool>, decltype(leave)> in_use(&is_in_use_, leave);
    threads.execute([&] {
      // An isolated context, so that cancelling one of the application's oneTBB tasks does not cancel this
      // work.
      tbb::task_group_context independent(tbb::task_group_context::isolated);
      // While it waits for the workers, this thread must not take on another command's work.
      tbb::this_task_arena::isolate(
          [&] { tbb::parallel_for(size_t{0}, count, work, tbb::static_partitioner(), independent); });
    });
  }

  tbb::task_arena threads;
  size_t size;
  std::unique_ptr<Arena> smaller;  ///< The arena that this one replaced. Launches may still be running in it.

 private:
  /// Widens a worker's affinity when it first enters the arena. oneTBB's threads inherit the main thread's,
  /// which OpenMP may have narrowed, and warm_thread_pool misses workers that were busy.
  struct Unbinder : tbb::task_scheduler_observer {
    using task_scheduler_observer::task_scheduler_observer;
    ~Unbinder() override { observe(false); }

    void on_scheduler_entry(bool is_worker) override {
      thread_local bool is_unbound = false;
      if (is_worker && !std::exchange(is_unbound, true)) adopt_driver_affinity();
    }
  };

  Unbinder unbinder_{threads};
  std::atomic<bool> is_in_use_ = false;
  std::shared_ptr<ConcurrentWork> concurrent_ = std::make_shared<ConcurrentWork>();
};

Workers::Workers(std::span<const ComputeUnit> units, bool bound) : units_(units), bound_(bound) {}

Workers::~Workers() {
  // In a forked child, oneTBB's locks may be held by threads that are gone.
  if (workers_are_lost()) std::ignore = arena_.release();
}

Workers::Arena& Workers::arena_for(size_t threads) {
  const std::scoped_lock lock(arena_mutex_);
  if (!arena_ || arena_->size < threads) {
    auto larger = std::make_unique<Arena>(threads);
    larger->smaller = std::move(arena_);
    arena_ = std::move(larger);
  }
  return *arena_;
}

void Workers::run(size_t workers, const std::function<void(size_t)>& work) {
  std::mutex mutex;
  std::exception_ptr failure;
  // No exception may unwind through oneTBB, which may use another copy of the C++ runtime than the driver.
  const auto run_one = [&](size_t worker) noexcept {
    try {
      std::optional<Topology::Binding> binding;
      if (bound_) binding.emplace(units_);
      work(worker);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      failure = std::current_exception();
    }
  };

  if (const size_t threads = workers > 1 ? std::min(units_.size(), start_workers()) : 1; threads > 1) {
    arena_for(threads).run(workers, run_one);
  } else {
    for (size_t worker = 0; worker < workers; ++worker) run_one(worker);
  }
  if (failure) std::rethrow_exception(failure);
}

void Workers::for_pieces(size_t count, size_t least_piece, const std::function<void(IndexRange)>& work) {
  const size_t workers = std::min(units_.size(), count / std::max<size_t>(least_piece, 1));
  if (workers <= 1) return work({0, count});
  Pieces pieces({0, count}, workers, least_piece);
  run(workers, [&](size_t worker) {
    while (const std::optional<IndexRange> piece = pieces.next(worker)) work(*piece);
  });
}

}  // namespace weft
