#include "cpu/start_workers.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <cstdlib>
#include <mutex>
#include <thread>
#include <utility>

#include "cpu/topology.h"
#include "support/fork.h"
#include "support/threads.h"

namespace weft {
namespace {

using Control = tbb::global_control;

/// How long warm_thread_pool waits. Threads that are running the application's own tasks never arrive.
constexpr uint64_t warm_up_nanoseconds = 50'000'000;

/// Finds out how many of the wanted threads can be started, by starting and joining them, because oneTBB
/// aborts if it fails to create one. If the system runs out, half are left for the application and the
/// queues.
size_t startable_threads(size_t wanted) {
  std::vector<std::thread> trials;
  trials.reserve(wanted);
  std::mutex gate;
  try {
    const std::scoped_lock closed(gate);
    while (trials.size() < wanted) trials.emplace_back([&] { const std::scoped_lock passed(gate); });
  } catch (const std::system_error&) {
    wanted = trials.size() / 2;
  } catch (const std::bad_alloc&) {
    wanted = 0;
  }
  for (std::thread& trial : trials) trial.join();
  return wanted;
}

/// Makes oneTBB start `count` threads now. It starts them lazily, so each task spins until all have begun.
void warm_thread_pool(size_t count) {
  std::atomic<size_t> present = 0;
  const uint64_t start = now();
  const std::thread::id caller = std::this_thread::get_id();
  const auto answer = [&](size_t) {
    // Widen the worker's affinity now. If it is pinned to a processor that a busy thread uses, it might never
    // join a launch.
    if (std::this_thread::get_id() != caller) adopt_driver_affinity();
    for (++present; present < count && now() - start < warm_up_nanoseconds;) std::this_thread::yield();
  };
  tbb::task_arena(static_cast<int>(count)).execute([&] {
    tbb::task_group_context independent(tbb::task_group_context::isolated);
    tbb::parallel_for(size_t{0}, count, answer, tbb::static_partitioner(), independent);
  });
}

thread_local bool has_used_workers = false;

/// Frees this thread's oneTBB state before a fork. oneTBB takes its own locks to free that state when a
/// thread ends, and in a forked child those may stay locked for ever.
void detach_from_onetbb() try {
  if (!std::exchange(has_used_workers, false)) return;
  tbb::task_scheduler_handle handle(tbb::attach{});
  tbb::finalize(handle, std::nothrow);
} catch (...) {  // NOLINT(bugprone-empty-catch): out of memory. The fork goes ahead regardless.
}

/// The fork generation of the process that started the workers.
constexpr uint32_t no_generation = UINT32_MAX;
std::atomic<uint32_t> workers_generation = no_generation;

/// The oneTBB threads that Weft has started. The application can raise oneTBB's limit at any time, so more
/// may be added later.
class ThreadPool {
 public:
  static ThreadPool& get() {
    static ThreadPool& pool = *new ThreadPool;
    return pool;
  }

  /// Starts the threads that the limit allows. Returns how many may work, including the caller.
  size_t grow_to_limit() {
    const std::scoped_lock lock(mutex_);
    if (!is_frozen_) {
      // oneTBB prints a warning if it is asked for more threads than it is allowed.
      limit_ =
          std::min(Topology::get().units().size(), Control::active_value(Control::max_allowed_parallelism));
      if (limit_ > attempted_) without_signals([&] { add(limit_ - attempted_); });
    }
    return std::min(limit_, started_);
  }

  void freeze() {
    const std::scoped_lock lock(mutex_);
    is_frozen_ = true;
  }
  bool is_frozen() const { return is_frozen_; }

 private:
  void add(size_t count) {
    if (const size_t spare = startable_threads(count); spare != 0) {
      if (started_ == 1) {
        keep_alive_ = tbb::task_scheduler_handle(tbb::attach{});
        around_fork(detach_from_onetbb, nullptr, nullptr);
      }
      warm_thread_pool(started_ + spare);
      started_ += spare;
    }
    attempted_ += count;
  }

  std::mutex mutex_;  ///< Guards the members below.
  std::atomic<bool> is_frozen_ = false;
  size_t limit_ = 1;
  size_t attempted_ = 1;
  size_t started_ = 1;
  /// While this handle exists, oneTBB keeps its threads, and detach_from_onetbb does not wait for them to
  /// exit.
  tbb::task_scheduler_handle keep_alive_;
};

void initialize_onetbb() {
  // On Windows, oneTBB's default is the stack size of the first thread that calls it.
  if (Control::active_value(Control::thread_stack_size) < worker_stack_bytes) {
    [[maybe_unused]] static const auto& leaked = *new Control(Control::thread_stack_size, worker_stack_bytes);
  }
  tbb::task_arena(1).initialize();
  has_used_workers = true;
}

/// Lets the workers use all of the process's processors. oneTBB sizes its pool and pins its threads by the
/// main thread's affinity, which may be narrower. Returns true if the pool can have a thread for each compute
/// unit.
bool widen_to_process_affinity() {
  const size_t default_threads = tbb::info::default_concurrency();
  const bool fills_device = default_threads >= Topology::get().units().size();
  const Processors processors = Topology::get().process_affinity();
  if (processors.size() <= default_threads) return fills_device;
  set_driver_affinity(processors);
  if (!fills_device) {
    // oneTBB applies the lowest of all limits, so one that the application sets still holds.
    [[maybe_unused]] static const auto& leaked =
        *new Control(Control::max_allowed_parallelism, processors.size());
  }
  return true;
}

}  // namespace

void freeze_workers_at_exit() {
  ThreadPool::get();
  std::atexit([] {
    if (!process_is_ending() && !workers_are_lost()) ThreadPool::get().freeze();
  });
}

void prepare_workers() {
  enum class State { uninitialized, confined, ready };
  static std::atomic<State> state;
  const State seen = state;
  if (seen == State::ready || Topology::get().units().size() == 1 || workers_are_lost() ||
      ThreadPool::get().is_frozen())
    return;
  // The application narrowed its affinity after the device was created, and has not widened it again.
  if (seen == State::confined &&
      std::ssize(Topology::get().thread_affinity()) <= tbb::info::default_concurrency())
    return;
  const DelaysForks delay;
  static std::once_flag initialized;
  std::call_once(initialized, initialize_onetbb);
  state = widen_to_process_affinity() ? State::ready : State::confined;
}

size_t start_workers() {
  if (workers_generation == no_generation) workers_generation = fork_generation();
  if (workers_are_lost()) return 1;
  const size_t count = ThreadPool::get().grow_to_limit();
  has_used_workers |= count > 1;
  return count;
}

bool workers_are_lost() {
  const uint32_t generation = workers_generation;
  return generation != no_generation && generation != fork_generation();
}

}  // namespace weft
