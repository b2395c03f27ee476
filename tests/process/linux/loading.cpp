// Scenarios about how kernels are loaded and unloaded.
#include <link.h>
#include <pthread.h>
#include <unistd.h>

#include <functional>
#include <iostream>
#include <thread>

#include "client.h"
#include "harness/programs.h"
#include "status.h"
#include "support/library.h"

namespace weft::test {
namespace {

std::function<void()> constructor_work;

/// Releases a kernel before its launch runs, so that a pool thread unloads its code.
void launch_release_and_wait(const std::string& options) {
  const Session session;
  const Memory items = session.buffer<int>(many_items);
  const Event gate = session.user_event();
  Event done;
  for (const char* name : {"-Dx=first ", "-Dx=second "}) {
    const Kernel kernel = session.kernel_of(increment_source, name + options);
    session.set_arguments(kernel, items);
    done = session.launch(kernel, {{many_items}}, {gate});
  }
  Session::complete(gate);
  // A blocking call could run the launches on this thread.
  while (info<cl_int>(clGetEventInfo, done, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE)
    std::this_thread::yield();
  std::cout << "value " << session.read<int>(items).back() << '\n';
}

void open_plug_in(const Words& options) {
  alarm(60);
  constructor_work = [&] { launch_release_and_wait(options.at(0)); };
  Library::open(build_folder / "lib/libplug_in.so");
}

void outlive_main_thread(const Words&) {
  std::thread([] {
    while (status_field("/proc/self", "State:") != "Z") std::this_thread::yield();
    const Session session;
    std::cout << "works " << increments(session, session.kernel_of(increment_source)) << '\n';
    std::exit(0);
  }).detach();
  pthread_exit(nullptr);
}

int linked_objects() {
  int count = 0;
  dl_iterate_phdr([](dl_phdr_info*, size_t, void* seen) { return ++*static_cast<int*>(seen), 0; }, &count);
  return count;
}

/// Keeps the given number of programs alive. Prints how many work, and how many objects they add to the
/// dynamic linker's list.
void keep_programs(const Words& counts) {
  const Session session;
  check(increments(session, session.kernel_of(increment_source)) ? CL_SUCCESS : -1);
  const int before = linked_objects();
  std::vector<Kernel> kernels(std::stoi(counts.at(0)));
  int working = 0;
  for (Kernel& kernel : kernels) {
    kernel = session.kernel_of(increment_source);
    working += increments(session, kernel, 1) ? 1 : 0;
  }
  std::cout << working << ' ' << linked_objects() - before << '\n';
}

const ScenarioRegistration loading_scenarios({
    {"keep_programs", keep_programs},
    {"open_plug_in", open_plug_in},
    {"outlive_main_thread", outlive_main_thread},
});

}  // namespace
}  // namespace weft::test

extern "C" [[gnu::visibility("default")]] void run_in_constructor() { weft::test::constructor_work(); }
