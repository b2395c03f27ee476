// A process that has called exec always raises SIGCHLD in its parent. So the parent is a go-between: a clone
// that shares the application's memory, never calls exec, and has no exit signal.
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

// The C library's other name for clone. In an application with ThreadSanitizer, the usual one is taken for a
// fork, and crashes. NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __clone(int (*run)(void*), void* stack, int flags, void* argument, ...);

namespace weft {
namespace {

constexpr size_t go_between_stack_bytes = 128 << 10;
constexpr size_t reaper_stack_bytes = 256 << 10;

using CloneStack = std::vector<std::max_align_t>;

/// The go-between ends at once, so that the system adopts the program.
void spawn_orphan(Spawn& spawn) {
  const auto run = [](void* argument) {
    adopt_driver_affinity();
    static_cast<Spawn*>(argument)->run();
    return 0;
  };
  CloneStack stack(go_between_stack_bytes / sizeof(std::max_align_t));
  const SignalsBlocked blocked;
  const pid_t go_between = __clone(run, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK, &spawn);
  if (go_between < 0)
    spawn.run();  // Emulators and sandboxes refuse such a clone.
  else
    uninterrupted([&] { return waitpid(go_between, nullptr, __WALL); });
}

/// Whether an orphan would become the application's own child.
bool adopts_orphans() {
  int is_subreaper = 0;
  return getpid() == 1 || (prctl(PR_GET_CHILD_SUBREAPER, &is_subreaper) == 0 && is_subreaper != 0);
}

/// A go-between that stays to reap the program, and is itself reaped by a thread. It uses that thread's
/// thread-local storage, so the thread makes only bare system calls while it lives.
class Guardian {
 public:
  explicit Guardian(Spawn& spawn) : spawn_(spawn) { sem_init(&answered_, 0, 0); }
  Guardian(const Guardian&) = delete;
  ~Guardian() { sem_destroy(&answered_); }

  /// Returns false if the system refuses the thread or the clone.
  static bool spawn(Spawn& spawn) try {
    const auto guardian = std::make_shared<Guardian>(spawn);
    start_thread([guardian] { guardian->start_and_reap(); }, reaper_stack_bytes);
    uninterrupted([&] { return sem_wait(&guardian->answered_); });
    return spawn.has_result();
  } catch (const std::system_error&) {
    return false;
  }

 private:
  void start_and_reap() {
    // Valgrind allows a clone that shares memory only if it shares these too.
    const pid_t go_between =
        __clone(run, stack_.data() + stack_.size(), CLONE_VM | CLONE_FS | CLONE_FILES, this);
    if (go_between > 0)
      uninterrupted([&] { return syscall(SYS_wait4, go_between, nullptr, __WALL, nullptr); });
    sem_post(&answered_);
  }

  static int run(void* argument) {
    auto& self = *static_cast<Guardian*>(argument);
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // It must not keep the application's memory alive.
    self.spawn_.run();
    close_range(0, ~0U, CLOSE_RANGE_UNSHARE);
    sem_post(&self.answered_);
    uninterrupted([] { return syscall(SYS_wait4, -1, nullptr, __WALL, nullptr); });
    return 0;
  }

  Spawn& spawn_;  ///< Valid until `answered_` is posted.
  sem_t answered_{};
  CloneStack stack_ = CloneStack(go_between_stack_bytes / sizeof(std::max_align_t));
};

}  // namespace

void spawn_hidden(Spawn& spawn) {
  if (!adopts_orphans() || !Guardian::spawn(spawn)) spawn_orphan(spawn);
}

}  // namespace weft
