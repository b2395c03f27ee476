#include "support/process/child_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <cstring>
#include <fstream>
#include <thread>

#include "support/posix/descriptor.h"
#include "support/posix/spawn.h"
#include "support/process/supervised_process.h"

namespace weft {
namespace {

std::vector<std::string> environment_of(const ProcessCommand& command) {
  std::vector<std::string> entries;
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string entry = *inherited;
    if (!command.environment.contains(entry.substr(0, entry.find('=')))) entries.push_back(entry);
  }
  for (const auto& [name, value] : command.environment) {
    if (value) entries.push_back(name + "=" + *value);
  }
  return entries;
}

/// Leaves the child unreaped, so that its process id cannot be reused yet.
bool has_exited(pid_t child) {
  siginfo_t state{};
  return waitid(P_PID, child, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid != 0;
}

}  // namespace

struct SupervisedProcess::State {
  pid_t child = 0;  ///< Also the id of its process group.
};

// This forks instead of using Spawn, because posix_spawn can set neither a parent-death signal nor a limit.
SupervisedProcess::SupervisedProcess(const ProcessCommand& command) : state_(new State) {
  const ExecArray arguments(command.program, command.arguments);
  const ExecArray environment(environment_of(command));
  const Descriptor output(open(command.output.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!output) throw_errno(command.output.string());
  std::signal(SIGCHLD, SIG_DFL);  // While SIGCHLD is ignored, the kernel discards exit codes.

  const pid_t child = fork();
  if (child < 0) throw_errno("cannot start " + command.program.string());
  if (child == 0) {
    // The parent may have other threads, so nothing here may allocate. In a process group of its own, the
    // child does not receive Ctrl-C, and can be killed together with its descendants.
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit no_core_dump{};
    setrlimit(RLIMIT_CORE, &no_core_dump);
    dup2(output.number(), STDOUT_FILENO);
    dup2(output.number(), STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    if (chdir(command.working_folder.c_str()) == 0)
      execve(command.program.c_str(), arguments.get(), environment.get());
    std::ignore = write(STDERR_FILENO, cannot_run_message.data(), cannot_run_message.size());
    _exit(cannot_run_exit_code);
  }
  setpgid(child, child);  // The child may not have reached its own call by the time that it must be killed.
  state_->child = child;
}

SupervisedProcess::~SupervisedProcess() = default;

bool SupervisedProcess::wait(std::chrono::milliseconds timeout) {
  std::this_thread::sleep_for(timeout);
  return has_exited(state_->child);
}

// RLIMIT_AS cannot replace this polling: threads and GPU drivers reserve far more memory than they touch.
uint64_t SupervisedProcess::resident_bytes() const {
  uint64_t reserved_pages = 0;
  uint64_t resident_pages = 0;
  std::ifstream("/proc/" + std::to_string(state_->child) + "/statm") >> reserved_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

ChildResult SupervisedProcess::finish() {
  kill(-state_->child, SIGKILL);
  int status = 0;
  rusage usage{};
  if (uninterrupted([&] { return wait4(state_->child, &status, 0, &usage); }) < 0)
    throw_errno("cannot wait for a child process");
  const uint64_t peak = usage.ru_maxrss * uint64_t{1024};
  if (WIFSIGNALED(status))
    return {.end = ChildEnd::crashed, .crash = strsignal(WTERMSIG(status)), .peak_resident_bytes = peak};
  return {.exit_code = WEXITSTATUS(status), .peak_resident_bytes = peak};
}

int run_attached(const std::vector<std::string>& command_line, bool stdout_to_stderr) {
  sigset_t awaited;
  sigset_t original_mask;
  sigemptyset(&awaited);
  for (const int signal : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP}) sigaddset(&awaited, signal);
  std::signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &awaited, &original_mask);
  const auto restore_mask = [&] {
    // Discards signals that arrived as the child exited, so that they do not kill the caller before it cleans
    // up.
    for (const timespec no_wait{}; sigtimedwait(&awaited, nullptr, &no_wait) > 0;) {
    }
    sigprocmask(SIG_SETMASK, &original_mask, nullptr);
  };

  pid_t child = 0;
  try {
    Spawn spawn(command_line.at(0), {command_line.begin() + 1, command_line.end()},
                {STDIN_FILENO, stdout_to_stderr ? STDERR_FILENO : STDOUT_FILENO, STDERR_FILENO},
                original_mask);
    spawn.run();
    child = spawn.result();
  } catch (...) {
    restore_mask();
    throw;
  }

  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t signal{};
    if (sigwaitinfo(&awaited, &signal) <= 0 || signal.si_signo == SIGCHLD) continue;
    // Signals from the terminal have already reached the child and are not forwarded. The exception is
    // SIGHUP, which the terminal sends only to the session leader.
    if (signal.si_code != SI_KERNEL || (signal.si_signo == SIGHUP && getsid(0) == getpid()))
      kill(child, signal.si_signo);
  }
  restore_mask();
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

bool is_program(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

}  // namespace weft
