#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cfenv>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <thread>

#include "client.h"
#include "harness/eventually.h"
#include "status.h"

namespace weft::test {
namespace {

using namespace std::chrono_literals;

bool has_children() { return waitpid(-1, nullptr, WNOHANG | __WALL) >= 0; }

void list_devices(const Words&) {
  // As a subreaper, this process also becomes the parent of orphans.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  for (cl_device_id device : weft_devices()) {
    std::array<char, 1 << 14> answer{};
    for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED; ++name)
      clGetDeviceInfo(device, name, answer.size(), answer.data(), nullptr);
  }
  std::cout << status_field("/proc/self", "Threads:") << ' ' << has_children() << ' '
            << status_field("/proc/self", "VmHWM:") << '\n';
}

/// Builds and runs a kernel, and prints each side effect that the application can observe.
void find_side_effects(const Words&) {
  closefrom(STDERR_FILENO + 1);
  static volatile std::sig_atomic_t signalled = 0;
  std::signal(SIGCHLD, [](int) { signalled = 1; });
  const auto handlers = [] {
    std::vector<void (*)(int)> all;
    for (int signal = 1; signal < NSIG; ++signal) {
      struct sigaction action{};
      sigaction(signal, nullptr, &action);
      all.push_back(action.sa_handler);
    }
    return std::pair(all, status_field("/proc/thread-self", "SigBlk:"));
  };
  const auto before = handlers();
  std::array<int, 2> ends{};
  check(pipe2(ends.data(), O_NONBLOCK));

  const Session session;
  if (!increments(session, session.kernel_of(increment_source))) std::cout << "wrong results\n";
  close(ends[1]);
  char byte = 0;
  if (read(ends[0], &byte, 1) != 0) std::cout << "another process holds our pipe open\n";
  if (has_children()) std::cout << "wait() has a child\n";
  if (signalled != 0) std::cout << "SIGCHLD arrived\n";
  if (handlers() != before) std::cout << "signals are handled differently\n";
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    const int number = std::stoi(entry.path().filename());
    if (number > ends[0] && (fcntl(number, F_GETFD) & FD_CLOEXEC) == 0)
      std::cout << "our children would inherit " << std::filesystem::read_symlink(entry) << '\n';
  }
  std::cout << "done\n";
}

/// Counts this process's children, including zombies.
ptrdiff_t child_count() {
  return std::ranges::count_if(std::filesystem::directory_iterator("/proc"), [](const auto& process) {
    return status_field(process, "PPid:") == std::to_string(getpid());
  });
}

/// Starts and stops compilers as PID 1 or as a subreaper, and prints each side effect that the application
/// can observe.
void adopt_orphans(const Words&) {
  if (getpid() != 1) prctl(PR_SET_CHILD_SUBREAPER, 1);
  static std::atomic<int> signals = 0;
  std::signal(SIGCHLD, [](int) { ++signals; });
  const Session session;
  for (const char* options : {"-DFIRST", "-DSECOND"}) {
    if (!increments(session, session.kernel_of(increment_source, options))) std::cout << "wrong results\n";
    if (waitpid(-1, nullptr, WNOHANG) >= 0) std::cout << "wait() has a child\n";
    check(clUnloadPlatformCompiler(weft_platform()));
    if (!eventually([] { return child_count() == 0; }, 10s)) std::cout << "a process is left\n";
  }
  if (signals != 0) std::cout << "SIGCHLD arrived\n";
  std::cout << "done\n";
}

/// Prints "asleep" if, within ten seconds, there is a tenth of a second in which no other thread runs.
void idle(const Words&) {
  const Session session;
  check(increments(session, session.kernel_of(increment_source)) ? CL_SUCCESS : -1);
  const auto activity = [] {
    std::map<std::string, std::string> switches;
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
      if (task.path().filename() == std::to_string(getpid())) continue;
      const bool running = status_field(task, "State:") == "R";
      switches[task.path()] =
          running ? std::to_string(std::clock()) : status_field(task, "voluntary_ctxt_switches:");
    }
    return switches;
  };
  bool asleep = false;
  for (int tries = 0; tries < 100 && !asleep; ++tries) {
    const auto before = activity();
    std::this_thread::sleep_for(100ms);
    asleep = activity() == before;
  }
  std::cout << (asleep ? "asleep\n" : "awake\n");
}

/// Imitates a server that blocks a signal after the driver's threads have started, and then waits for it.
void wait_for_signal(const Words&) {
  const Session session;
  const Kernel kernel = session.kernel_of(increment_source);
  check(increments(session, kernel) ? CL_SUCCESS : -1);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  kill(getpid(), SIGTERM);
  std::cout << (increments(session, kernel) && sigwaitinfo(&signals, nullptr) == SIGTERM ? "received\n"
                                                                                         : "lost\n");
}

/// Runs a kernel under a non-default floating-point mode. Prints whether its results are right, and whether
/// the application's mode is unchanged.
void keep_float_mode(const Words&) {
  std::fesetround(FE_UPWARD);
  std::feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(FE_ALL_EXCEPT);
  const int traps = fegetexcept();
  const Session session;
  const Kernel kernel = session.kernel_of(R"(kernel void k(global int* x, float zero) {
      x[get_global_id(0)] += isinf(1 / zero) && 1 + (zero + 0x1p-30f) == 1;
      if (get_global_id(0) == 0) printf("%.1f ", zero + 0.11f); })");
  const Memory items = session.buffer<int>(many_items);
  session.run(kernel, {{many_items}}, items, 0.0F);
  const bool is_same =
      std::fegetround() == FE_UPWARD && fegetexcept() == traps && std::fetestexcept(FE_ALL_EXCEPT) == 0;
  std::cout << (session.read<int>(items) == std::vector(many_items, 1)) << ' ' << is_same << '\n';
}

/// Prints the device's compute units and memory in MiB, and the process's thread count after a launch.
void show_resources(const Words&) {
  const Session session;
  check(increments(session, session.kernel_of(increment_source)) ? CL_SUCCESS : -1);
  // Wait for the idle pool threads to exit.
  for (int tries = 0; tries < 100 && status_field("/proc/self", "Threads:") != "1"; ++tries)
    std::this_thread::sleep_for(100ms);
  std::cout << info<cl_uint>(clGetDeviceInfo, session.device(), CL_DEVICE_MAX_COMPUTE_UNITS) << ' '
            << (info<cl_ulong>(clGetDeviceInfo, session.device(), CL_DEVICE_GLOBAL_MEM_SIZE) >> 20) << ' '
            << status_field("/proc/self", "Threads:") << '\n';
}

void run_without_streams(const Words&) {
  const int output = dup(STDOUT_FILENO);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) close(stream);
  const Session session;
  const Kernel kernel = session.kernel_of(increment_source);
  // Whatever the application writes to its closed streams must not reach anything of the driver's.
  bool works = increments(session, kernel);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    works &= write(stream, "noise", 5) < 0;
  works &= increments(session, session.kernel_of(increment_source, "-DAGAIN"));
  dprintf(output, "works %d\n", works);
}

const ScenarioRegistration system_scenarios({
    {"adopt_orphans", adopt_orphans},
    {"idle", idle},
    {"keep_float_mode", keep_float_mode},
    {"list_devices", list_devices},
    {"find_side_effects", find_side_effects},
    {"run_without_streams", run_without_streams},
    {"show_resources", show_resources},
    {"wait_for_signal", wait_for_signal},
});

}  // namespace
}  // namespace weft::test
