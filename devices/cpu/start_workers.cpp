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

/// Threads that are busy with the application's own tasks do not come.
constexpr uint64_t roll_call_nanoseconds = 50'000'000;

/// oneTBB ends the process if the system refuses it a thread, so they are tried first. Near a limit, half are
/// left for the application and the queues.
size_t spare_threads(size_t wanted) {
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

/// oneTBB starts threads only as they are needed, so each is held until all have come.
void call_the_roll(size_t count) {
  std::atomic<size_t> present = 0;
  const uint64_t start = now();
  const std::thread::id caller = std::this_thread::get_id();
  const auto answer = [&](size_t) {
    // A worker that shares its one processor with a busy thread might never get to join a launch.
    if (std::this_thread::get_id() != caller) adopt_driver_affinity();
    for (++present; present < count && now() - start < roll_call_nanoseconds;) std::this_thread::yield();
  };
  tbb::task_arena(static_cast<int>(count)).execute([&] {
    tbb::task_group_context independent(tbb::task_group_context::isolated);
    tbb::parallel_for(size_t{0}, count, answer, tbb::static_partitioner(), independent);
  });
}

thread_local bool has_used_workers = false;

/// oneTBB keeps a state for each thread that has used it, and takes its locks to free that when the thread
/// ends or exits. In a forked child they may be held for good, so the thread that forks gives up its state
/// beforehand.
void leave_workers() try {
  if (!std::exchange(has_used_workers, false)) return;
  tbb::task_scheduler_handle handle(tbb::attach{});
  tbb::finalize(handle, std::nothrow);
} catch (...) {  // NOLINT(bugprone-empty-catch): with no memory, the child takes its chance.
}

/// The fork generation of the process that started the workers.
constexpr uint32_t no_generation = UINT32_MAX;
std::atomic<uint32_t> workers_generation = no_generation;

/// The threads that have been started. The application's limit on them can rise at any time.
class ThreadPool {
 public:
  static ThreadPool& get() {
    static ThreadPool& pool = *new ThreadPool;
    return pool;
  }

  /// Starts the threads that the limit allows. Returns how many may work, counting the caller.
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
    if (const size_t spare = spare_threads(count); spare != 0) {
      if (started_ == 1) {
        keep_alive_ = tbb::task_scheduler_handle(tbb::attach{});
        around_fork(leave_workers, nullptr, nullptr);
      }
      call_the_roll(started_ + spare);
      started_ += spare;
    }
    attempted_ += count;
  }

  std::mutex mutex_;  ///< Guards all the rest.
  std::atomic<bool> is_frozen_ = false;
  size_t limit_ = 1;
  size_t attempted_ = 1;
  size_t started_ = 1;
  /// While it lives, the threads stay, and leave_workers does not wait for them to end.
  tbb::task_scheduler_handle keep_alive_;
};

void initialize_onetbb() {
  // On Windows the default is the stack size of whichever thread calls first.
  if (Control::active_value(Control::thread_stack_size) < worker_stack_bytes) {
    [[maybe_unused]] static const auto& for_good =
        *new Control(Control::thread_stack_size, worker_stack_bytes);
  }
  tbb::task_arena(1).initialize();
  has_used_workers = true;
}

/// oneTBB reads the main thread's affinity once, sizes its pool by that and gives it to its threads. If the
/// process has more processors, this lets the workers use them. Returns whether the pool can fill the device.
bool widen_to_process_affinity() {
  const size_t default_threads = tbb::info::default_concurrency();
  const bool fills_device = default_threads >= Topology::get().units().size();
  const Processors processors = Topology::get().process_affinity();
  if (processors.size() <= default_threads) return fills_device;
  set_driver_affinity(processors);
  if (!fills_device) {
    // The lowest limit is in force, so any that the application sets still holds.
    [[maybe_unused]] static const auto& for_good =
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
  // The application has narrowed its affinity since the device was made. That holds until it is undone.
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
