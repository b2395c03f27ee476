// `weft exec`: runs a program on Weft, without registering the driver.
#include <iostream>

#include "commands/commands.h"
#include "commands/programs.h"
#include "support/environment.h"

namespace weft::tool {
namespace {

constexpr const char* exec_footer = R"(Examples:
  weft exec clinfo --list
  weft exec --check python3 simulation.py
  weft exec gdb ./app

The exit code is the program's. With --check, it is 1 if the program succeeded although a check failed.)";

Exit run_checked(const CLI::App& command) {
  set_environment_variable("WEFT_CHECK", "1");
  const ProgramRun run = run_on_weft(command, {.traced = true});
  size_t faults = 0;
  size_t passes = 0;
  for (const ProcessTrace& trace : run.traces) {
    faults += std::ranges::count(trace.records, Activity::fault, &TraceRecord::activity);
    passes += std::ranges::count(trace.records, Activity::kernel, &TraceRecord::activity);
  }
  std::cerr << "weft: checked " << faults + passes << (faults + passes == 1 ? " launch: " : " launches: ")
            << faults << " failed\n";
  return run.exit_code == 0 && faults > 0 ? Exit::failed : static_cast<Exit>(run.exit_code);
}

}  // namespace

Action define_exec(CLI::App& command) {
  command.footer(exec_footer);
  expect_program(command);
  const CLI::Option* check = command.add_flag("--check")->description(
      "Report out-of-bounds accesses, and barriers that only some work-items reach");
  return [&command, check] {
    return *check ? run_checked(command) : static_cast<Exit>(run_on_weft(command, {}).exit_code);
  };
}

}  // namespace weft::tool
