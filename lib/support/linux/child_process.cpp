#include "support/process/child_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <system_error>
#include <thread>

#include "support/process/console.h"

namespace weft {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// What shells return for a program that they cannot run.
constexpr int cannot_run = 127;

std::vector<std::string> environment_of(const ChildCommand& command) {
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

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// Runs between fork and exec in a process with other threads, so it must not allocate.
[[noreturn]] void become(const ChildCommand& command, char** arguments, char** environment, int output) {
  // In a group of its own, the child does not hear Ctrl-C, and can be ended with all that it starts.
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core_dump{};
  setrlimit(RLIMIT_CORE, &no_core_dump);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  if (chdir(command.working_folder.c_str()) == 0) execve(command.program.c_str(), arguments, environment);
  constexpr std::string_view message = "error: the program cannot be run\n";
  std::ignore = write(STDERR_FILENO, message.data(), message.size());
  _exit(cannot_run);
}

pid_t start(const ChildCommand& command) {
  std::vector<std::string> words = command.arguments;
  words.insert(words.begin(), command.program.string());
  std::vector<std::string> entries = environment_of(command);
  std::vector<char*> arguments = null_terminated(words);
  std::vector<char*> environment = null_terminated(entries);

  const int output = open(command.output.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (output < 0) throw std::system_error(errno, std::generic_category(), command.output.string());
  const pid_t child = fork();
  if (child == 0) become(command, arguments.data(), environment.data(), output);
  const int error = errno;
  close(output);
  if (child < 0) throw std::system_error(error, std::generic_category(), command.program.string());
  // The child does the same, but perhaps only after it is due to be stopped.
  setpgid(child, child);
  return child;
}

/// Leaves the child unreaped, so that its id cannot pass to another process yet.
bool has_ended(pid_t child) {
  siginfo_t state{};
  return waitid(P_PID, child, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid != 0;
}

/// RLIMIT_AS cannot stand in for this: threads and GPU drivers reserve far more than they touch.
uint64_t resident_bytes(pid_t child) {
  uint64_t reserved_pages = 0;
  uint64_t resident_pages = 0;
  std::ifstream("/proc/" + std::to_string(child) + "/statm") >> reserved_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

/// Returns once the child has ended by itself, or with the reason to stop it.
std::optional<ChildEnd> watch(pid_t child, const ChildLimits& limits, Clock::time_point started) {
  for (auto pause = 1ms; !has_ended(child); pause = std::min(2 * pause, 20ms)) {
    if (interrupted()) return ChildEnd::interrupted;
    if (Clock::now() - started > limits.time) return ChildEnd::out_of_time;
    if (resident_bytes(child) > limits.resident_bytes) return ChildEnd::out_of_memory;
    std::this_thread::sleep_for(pause);
  }
  return std::nullopt;
}

}  // namespace

ChildResult run_child(const ChildCommand& command, const ChildLimits& limits) {
  std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, the exit code would be lost.
  const Clock::time_point started = Clock::now();
  const pid_t child = start(command);
  const std::optional<ChildEnd> stopped = watch(child, limits, started);
  kill(-child, SIGKILL);
  int status = 0;
  rusage usage{};
  while (wait4(child, &status, 0, &usage) < 0) {
    if (errno != EINTR) throw std::system_error(errno, std::generic_category(), command.program.string());
  }

  ChildResult result{.time = Clock::now() - started, .peak_resident_bytes = usage.ru_maxrss * uint64_t{1024}};
  if (stopped) {
    result.end = *stopped;
  } else if (result.peak_resident_bytes > limits.resident_bytes) {
    result.end = ChildEnd::out_of_memory;
  } else if (WIFSIGNALED(status)) {
    result.end = ChildEnd::crashed;
    result.crash = strsignal(WTERMSIG(status));
  } else {
    result.exit_code = WEXITSTATUS(status);
  }
  return result;
}

int run_attached(const std::vector<std::string>& words, bool output_to_errors) {
  sigset_t awaited;
  sigset_t before;
  sigemptyset(&awaited);
  for (const int signal : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP}) sigaddset(&awaited, signal);
  std::signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &awaited, &before);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &before);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output_to_errors) posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  std::vector<std::string> arguments = words;
  pid_t child = 0;
  const int error = posix_spawnp(&child, words.at(0).c_str(), &actions, &attributes,
                                 null_terminated(arguments).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);

  int status = 0;
  while (error == 0 && waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t signal{};
    if (sigwaitinfo(&awaited, &signal) <= 0 || signal.si_signo == SIGCHLD) continue;
    // What the terminal sends has reached the child too, but for a hang-up, which goes only to a session's
    // leader.
    if (signal.si_code != SI_KERNEL || (signal.si_signo == SIGHUP && getsid(0) == getpid()))
      kill(child, signal.si_signo);
  }
  // A signal that came as the child ended must not stop the caller from tidying up.
  for (const timespec no_time{}; sigtimedwait(&awaited, nullptr, &no_time) > 0;) {
  }
  sigprocmask(SIG_SETMASK, &before, nullptr);
  if (error != 0) throw std::system_error(error, std::generic_category(), words[0]);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

bool is_program(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

}  // namespace weft
