// A process that has called exec always raises SIGCHLD in its parent when it exits. So the program is started
// by an intermediate process: a clone that shares the application's memory, never calls exec, and has no exit
// signal.
#include "support/posix/hidden_process.h"

#include <sched.h>
#include <semaphore.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "support/affinity.h"
#include "support/posix/descriptor.h"
#include "support/posix/signals_blocked.h"
#include "support/threads.h"

// glibc's alias for clone. ThreadSanitizer intercepts the usual name, treats the call as a fork, and crashes.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __clone(int (*run)(void*), void* stack, int flags, void* argument, ...);

namespace weft {
namespace {

constexpr size_t intermediate_stack_bytes = 128 << 10;
constexpr size_t reaper_stack_bytes = 256 << 10;

// glibc 2.28 has no close_range. The call has one number on every processor.
constexpr long close_range_call = 436;
constexpr unsigned close_range_unshare = 2;

using CloneStack = std::vector<std::max_align_t>;

/// Starts the program from an intermediate process that exits at once, so that init adopts the program.
void spawn_orphan(Spawn& spawn) {
  const auto run = [](void* argument) {
    adopt_driver_affinity();
    static_cast<Spawn*>(argument)->run();
    return 0;
  };
  CloneStack stack(intermediate_stack_bytes / sizeof(std::max_align_t));
  const SignalsBlocked blocked;
  const pid_t intermediate = __clone(run, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK, &spawn);
  if (intermediate < 0)
    spawn.run();  // Some emulators and sandboxes refuse this clone.
  else
    uninterrupted([&] { return waitpid(intermediate, nullptr, __WALL); });
}

/// True if this process is PID 1 or a subreaper, so that an orphan would become its child.
bool adopts_orphans() {
  int is_subreaper = 0;
  return getpid() == 1 || (prctl(PR_GET_CHILD_SUBREAPER, &is_subreaper) == 0 && is_subreaper != 0);
}

/// Starts the program from an intermediate process that stays alive to reap it, and that a thread reaps in
/// turn. The intermediate process uses that thread's thread-local storage, so the thread makes only raw
/// system calls meanwhile.
class Reaper {
 public:
  explicit Reaper(Spawn& spawn) : spawn_(spawn) { sem_init(&spawn_finished_, 0, 0); }
  Reaper(const Reaper&) = delete;
  ~Reaper() { sem_destroy(&spawn_finished_); }

  /// Returns false if the thread or the intermediate process cannot be created.
  static bool spawn(Spawn& spawn) try {
    const auto reaper = std::make_shared<Reaper>(spawn);
    start_thread([reaper] { reaper->start_and_reap(); }, reaper_stack_bytes);
    uninterrupted([&] { return sem_wait(&reaper->spawn_finished_); });
    return spawn.has_result();
  } catch (const std::system_error&) {
    return false;
  }

 private:
  void start_and_reap() {
    // Valgrind supports CLONE_VM only together with CLONE_FS and CLONE_FILES.
    const pid_t intermediate =
        __clone(run, stack_.data() + stack_.size(), CLONE_VM | CLONE_FS | CLONE_FILES, this);
    if (intermediate > 0)
      uninterrupted([&] { return syscall(SYS_wait4, intermediate, nullptr, __WALL, nullptr); });
    sem_post(&spawn_finished_);
  }

  static int run(void* argument) {
    auto& self = *static_cast<Reaper*>(argument);
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // Or it would keep a dead application's memory mapped.
    self.spawn_.run();
    syscall(close_range_call, 0, ~0U, close_range_unshare);  // Before Linux 5.9, the table just stays shared.
    sem_post(&self.spawn_finished_);
    uninterrupted([] { return syscall(SYS_wait4, -1, nullptr, __WALL, nullptr); });
    return 0;
  }

  Spawn& spawn_;  ///< Valid until `spawn_finished_` is posted.
  sem_t spawn_finished_{};
  CloneStack stack_ = CloneStack(intermediate_stack_bytes / sizeof(std::max_align_t));
};

}  // namespace

void spawn_hidden(Spawn& spawn) {
  if (!adopts_orphans() || !Reaper::spawn(spawn)) spawn_orphan(spawn);
}

}  // namespace weft
