// An OpenCL application for the tests of this folder: `test_client SCENARIO [ARGUMENT...]`. Each scenario
// prints what it observes, and the tests judge that.
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <thread>

#include "harness/session.h"

namespace weft::test {
namespace {

using Words = std::vector<std::string>;
using namespace std::chrono_literals;

/// Enough for every core to take part.
constexpr size_t many_items = 1 << 20;
constexpr const char* increment_source = "kernel void k(global int* x) { x[get_global_id(0)] += 1; }";

/// The first word after a label in a status file of /proc.
std::string status_field(const std::filesystem::path& task, const std::string& label) {
  std::ifstream status(task / "status");
  std::string word;
  while (status >> word && word != label) {
  }
  status >> word;
  return word;
}

bool has_children() { return waitpid(-1, nullptr, WNOHANG | __WALL) >= 0; }

bool increments(const Session& session, cl_kernel kernel, size_t count = many_items) {
  const Memory items = session.buffer<int>(count);
  session.run(kernel, {{count}}, items);
  return std::ranges::count(session.read<int>(items), 1) == static_cast<ptrdiff_t>(count);
}

void print_result(const Session& session, cl_program program) {
  const Memory out = session.buffer<int>(1);
  const Kernel kernel = Session::kernel(program, "k");
  session.set_arguments(kernel, out);
  if (session.try_run(kernel, {{1}}) == CL_COMPLETE) {
    std::cout << "value " << session.read<int>(out)[0] << '\n';
  } else {
    std::cout << "launch failed: " << session.last_reason() << '\n';
  }
}

/// Builds and runs each source in one context. An argument that starts with `!` is a shell command.
void build(const Words& sources) {
  const Session session;
  for (const std::string& source : sources) {
    if (source.starts_with('!')) {
      check(std::system(source.c_str() + 1), source);  // NOLINT(bugprone-command-processor): the test's own.
    } else if (const BuildResult result = session.try_build(source, "-I."); result.status == CL_SUCCESS) {
      print_result(session, result.program);
    } else {
      std::cout << "status " << result.status << ": " << result.log << '\n';
    }
  }
}

/// Writes the binary of a source, after running it, to the file `binary`.
void export_binary(const Words& sources) {
  const Session session;
  const Program program = session.build(sources.at(0));
  print_result(session, program);
  const std::vector<unsigned char> binary = Session::binary_of(program);
  std::ofstream("binary", std::ios::binary) << std::string(binary.begin(), binary.end());
}

void import_binary(const Words&) {
  const Session session;
  std::ifstream file("binary", std::ios::binary);
  print_result(session, session.build_binary({std::istreambuf_iterator<char>(file), {}}));
}

void list_devices(const Words&) {
  // Even a process that is started as an orphan becomes this one's child.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  for (cl_device_id device : weft_devices()) {
    std::array<char, 1 << 14> answer{};
    for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED; ++name)
      clGetDeviceInfo(device, name, answer.size(), answer.data(), nullptr);
  }
  std::cout << status_field("/proc/self", "Threads:") << ' ' << has_children() << ' '
            << status_field("/proc/self", "VmHWM:") << '\n';
}

/// Prints each way in which building and running showed to the application.
void look_for_traces(const Words&) {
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

/// Prints whether, sooner or later, a tenth of a second passes in which no other thread runs.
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

void release_after_main(const Words&) {
  struct Holder {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    ~Holder() {
      std::cout << clFinish(queue) << ' ' << clReleaseProgram(program) << ' ' << clReleaseCommandQueue(queue)
                << ' ' << clReleaseContext(context) << '\n';
    }
  };
  // Made before the driver is loaded, so destroyed after anything of the driver's.
  static Holder holder;
  const Session session;
  const Program program = session.build(increment_source);
  check(increments(session, Session::kernel(program, "k")) ? CL_SUCCESS : -1);
  check(clRetainContext(holder.context = session.context()));
  check(clRetainCommandQueue(holder.queue = session.queue()));
  check(clRetainProgram(holder.program = program));
}

void exit_while_busy(const Words&) {
  const Session session;
  const Kernel kernel = session.kernel_of(increment_source);
  const Memory items = session.buffer<int>(many_items);
  session.set_arguments(kernel, items);
  const Event first = session.launch(kernel, {{many_items}});
  for (int i = 0; i < 2000; ++i) session.launch(kernel, {{many_items}});
  session.launch(kernel, {{1}}, {session.user_event()});
  check(Session::wait(first));
  std::cout << "leaving\n";
}

/// Prints whether a forked child could use the old kernel and build a new one, and then the parent.
void use_across_fork(const Words&) {
  const Session session;
  const Kernel kernel = session.kernel_of(increment_source);
  check(increments(session, kernel) ? CL_SUCCESS : -1);
  const pid_t child = fork();
  const bool works =
      increments(session, kernel) &&
      increments(session, session.kernel_of(increment_source, child == 0 ? "-DCHILD" : "-DPARENT"));
  if (child != 0) waitpid(child, nullptr, 0);
  std::cout << (child == 0 ? "child " : "parent ") << works << '\n';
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

void make_mistakes(const Words&) {
  const Session session;
  clFlush(reinterpret_cast<cl_command_queue>(session.context()));
  session.try_build("nonsense");
}

}  // namespace
}  // namespace weft::test

int main(int count, char** words) try {
  using namespace weft::test;
  const std::map<std::string, void (*)(const Words&)> scenarios = {
      {"build", build},
      {"exit_while_busy", exit_while_busy},
      {"export_binary", export_binary},
      {"idle", idle},
      {"import_binary", import_binary},
      {"list_devices", list_devices},
      {"look_for_traces", look_for_traces},
      {"make_mistakes", make_mistakes},
      {"release_after_main", release_after_main},
      {"run_without_streams", run_without_streams},
      {"use_across_fork", use_across_fork},
  };
  const Words arguments(words + 1, words + count);
  const auto scenario = scenarios.at(arguments.at(0));
  scenario({arguments.begin() + 1, arguments.end()});
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
