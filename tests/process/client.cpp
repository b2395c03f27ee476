// The OpenCL application that this folder's tests run: `test_client SCENARIO [ARGUMENT...]`. Each scenario
// prints what it observes, and the tests check that output.
#include "client.h"

#include <algorithm>
#include <fstream>
#include <iostream>

#include "harness/programs.h"
#include "support/environment.h"

namespace weft::test {
namespace {

Scenarios& all_scenarios() {
  static Scenarios scenarios;
  return scenarios;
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

/// Builds and runs each argument as a source, in one context. `@FILE` reads the source from a file, and an
/// argument that starts with `-` sets the build options for the following sources.
void build(const Words& words) {
  const Session session;
  std::string options = "-I.";
  for (const std::string& word : words) {
    const std::string source = word.starts_with('@') ? read_text(word.substr(1)) : word;
    if (word.starts_with('-')) {
      options = word;
    } else if (const BuildResult result = session.try_build(source, options); result.status == CL_SUCCESS) {
      print_result(session, result.program);
    } else {
      std::cout << "status " << result.status << ": " << result.log << '\n';
    }
  }
}

/// Runs a source, and then writes its program binary to the file `binary`.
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
  // Constructed before the driver is loaded, and so destroyed after the driver's static objects.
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
  keep_queue_busy(session);
  std::cout << "leaving\n";
}

void make_invalid_calls(const Words&) {
  const Session session;
  clFlush(reinterpret_cast<cl_command_queue>(session.context()));
  session.try_build("nonsense");
}

const ScenarioRegistration common_scenarios({
    {"build", build},
    {"exit_while_busy", exit_while_busy},
    {"export_binary", export_binary},
    {"import_binary", import_binary},
    {"make_invalid_calls", make_invalid_calls},
    {"release_after_main", release_after_main},
});

}  // namespace

ScenarioRegistration::ScenarioRegistration(Scenarios scenarios) { all_scenarios().merge(scenarios); }

void keep_queue_busy(const Session& session) {
  const Kernel kernel = session.kernel_of(increment_source);
  const Memory items = session.buffer<int>(many_items);
  session.set_arguments(kernel, items);
  const Event first = session.launch(kernel, {{many_items}});
  for (int i = 0; i < 2000; ++i) session.launch(kernel, {{many_items}});
  session.launch(kernel, {{1}}, {session.user_event()});
  check(Session::wait(first));
}

bool increments(const Session& session, cl_kernel kernel, size_t count) {
  const Memory items = session.buffer<int>(count);
  session.run(kernel, {{count}}, items);
  return std::ranges::count(session.read<int>(items), 1) == static_cast<ptrdiff_t>(count);
}

}  // namespace weft::test

int main(int argc, char** argv) try {
  using namespace weft::test;
  const Words arguments = weft::program_arguments(argc, argv);
  const auto scenario = all_scenarios().at(arguments.at(0));
  scenario({arguments.begin() + 1, arguments.end()});
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
