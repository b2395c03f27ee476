// Scenarios in which the application forks, exits, is killed, or runs for a long time.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <functional>
#include <iostream>
#include <thread>

#include "client.h"
#include "failures.h"
#include "harness/programs.h"
#include "status.h"

namespace weft::test {
namespace {

/// Forks, and prints for the child and then the parent whether it can run an existing kernel and build a new
/// one.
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

/// Returns true if a command completes with no thread waiting for it, so that it must run on the thread pool.
bool runs_unattended(const Session& session, cl_kernel kernel) {
  const Memory item = session.buffer<int>(1);
  const Event gate = session.user_event();
  session.set_arguments(kernel, item);
  const Event done = session.launch(kernel, {{1}}, {gate});
  Session::complete(gate);
  while (info<cl_int>(clGetEventInfo, done, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE)
    std::this_thread::yield();
  return session.read<int>(item)[0] == 1;
}

/// Runs `work` in a forked child that then calls exit(), and returns true if it succeeds.
bool works_in_child(const std::function<bool()>& work) {
  if (fork() == 0) {
    alarm(60);
    std::exit(work() ? 42 : 1);
  }
  int status = 0;
  wait(&status);
  return WIFEXITED(status) && WEXITSTATUS(status) == 42;
}

/// Forks repeatedly while another thread is in the driver. Prints how many children could run kernels.
void fork_while_busy(const Words& counts) {
  const Session session;
  const Kernel kernel = session.kernel_of(increment_source);
  check(increments(session, kernel) && runs_unattended(session, kernel) ? CL_SUCCESS : -1);
  const std::jthread other([](const std::stop_token& stop) {
    const Session own;
    const Kernel its_kernel = own.kernel_of(increment_source);
    for (int round = 0; !stop.stop_requested(); ++round)
      increments(own, its_kernel, round % 256 == 0 ? many_items : 1);
  });
  const auto use_new_and_old = [&] {
    const Session fresh;
    return increments(fresh, fresh.kernel_of(increment_source), 1 << 16) && runs_unattended(session, kernel);
  };
  int worked = 0;
  while (worked < std::stoi(counts.at(0)) && works_in_child(use_new_and_old)) ++worked;
  std::cout << worked << '\n';
}

/// Forks repeatedly while other threads keep waking the worker threads. Prints how many children exited
/// cleanly.
void fork_while_workers_run(const Words& counts) {
  const char* source = "kernel void k(global float* x) { x += get_global_id(0); *x = sin(*x); }";
  const Session session;
  session.run(session.kernel_of(source), {{many_items}}, session.buffer<float>(many_items));
  const auto launch_in_bursts = [&](const std::stop_token& stop) {
    const Session own;
    const Kernel kernel = own.kernel_of(source);
    const Memory items = own.buffer<float>(1 << 15);
    while (!stop.stop_requested()) {
      own.run(kernel, {{1 << 15}}, items);
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
  };
  const std::jthread first(launch_in_bursts), second(launch_in_bursts), third(launch_in_bursts);
  int exited = 0;
  while (exited < std::stoi(counts.at(0)) && works_in_child([] { return true; })) ++exited;
  std::cout << exited << '\n';
}

/// Forks as soon as a command has completed on a pool thread. Prints how many children could use the queue.
void fork_as_a_command_ends(const Words& counts) {
  const Session session;
  const Kernel kernel = session.kernel_of(increment_source);
  const Memory items = session.buffer<int>(1 << 16);
  const auto use_queue = [&] {
    return clFinish(session.queue()) == CL_SUCCESS && runs_unattended(session, kernel);
  };
  const auto linger = [](cl_event, cl_int, void*) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  };
  int worked = 0;
  for (; worked < std::stoi(counts.at(0)); ++worked) {
    const Event gate = session.user_event();
    session.set_arguments(kernel, items);
    const Event done = session.launch(kernel, {{1 << 16}}, {gate});
    if (worked % 2 == 0) check(clSetEventCallback(done, CL_COMPLETE, linger, nullptr));
    Session::complete(gate);
    while (info<cl_int>(clGetEventInfo, done, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_RUNNING)
      std::this_thread::yield();
    check(Session::wait(done));
    if (!works_in_child(use_queue)) break;
  }
  std::cout << worked << '\n';
}

/// Exits with code 42 after the given number of microseconds, while launches are queued and a build that
/// would take hours is running.
void exit_with_work_pending(const Words& words) {
  const Session& session = *new Session;
  const Kernel kernel = session.kernel_of(increment_source);
  const Memory items = session.buffer<int>(many_items);
  session.set_arguments(kernel, items);
  std::thread([&session, source = read_text(words.at(0))] { session.try_build(source); }).detach();
  for (int i = 0; i < 1000; ++i) session.launch(kernel, {{many_items}});
  std::this_thread::sleep_for(std::chrono::microseconds(std::stoi(words.at(1))));
  std::exit(42);
}

struct ResourceUse {
  long kilobytes = std::stol(status_field("/proc/self", "VmRSS:"));
  ptrdiff_t descriptors = std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
  ptrdiff_t mappings = std::ranges::count(read_text("/proc/self/maps"), '\n');
};

/// Builds, runs and releases the given number of programs, then makes the given number of launches. Prints
/// the growth in resident KiB, file descriptors and mappings.
void measure_growth(const Words& counts) {
  const auto cycle = [](int number) {
    const Session session;
    check(increments(session, session.kernel_of(increment_source, "-Dx=x" + std::to_string(number)), 1 << 16)
              ? CL_SUCCESS
              : -1);
  };
  for (int i = 0; i < 10; ++i) cycle(i);
  const ResourceUse before;
  for (int i = 0, count = std::stoi(counts.at(0)); i < count; ++i) cycle(10 + i);
  {
    const Session session;
    const Kernel kernel = session.kernel_of(increment_source);
    const Memory items = session.buffer<int>(64);
    const int launches = std::stoi(counts.at(1));
    session.set_arguments(kernel, items);
    for (int i = 0; i < launches; ++i) {
      session.launch(kernel, {{64}});
      if (i % 1000 == 0) check(clFinish(session.queue()));
    }
    check(session.read<int>(items)[63] == launches ? CL_SUCCESS : -1);
  }
  const ResourceUse after;
  std::cout << after.kilobytes - before.kilobytes << ' ' << after.descriptors - before.descriptors << ' '
            << after.mappings - before.mappings << '\n';
}

/// Builds and runs a program for each number, and prints those that give a wrong result. A negative number
/// kills the process during its next write to the cache.
void share_cache(const Words& numbers) {
  const Session session;
  const Memory out = session.buffer<int>(1);
  for (const std::string& number : numbers) {
    if (number.starts_with('-')) failures::dies_in_a_write = true;
    session.run(session.kernel_of("kernel void k(global int* out) { *out = " + number + "; }"), {{1}}, out);
    if (session.read<int>(out)[0] != std::stoi(number)) std::cout << number << " is wrong\n";
  }
}

const ScenarioRegistration lifetime_scenarios({
    {"measure_growth", measure_growth},
    {"exit_with_work_pending", exit_with_work_pending},
    {"fork_while_workers_run", fork_while_workers_run},
    {"fork_as_a_command_ends", fork_as_a_command_ends},
    {"fork_while_busy", fork_while_busy},
    {"share_cache", share_cache},
    {"use_across_fork", use_across_fork},
});

}  // namespace
}  // namespace weft::test
