// `weft exec`: runs a program on Weft, without registering the driver.
#include <iostream>

#include "commands/commands.h"
#include "commands/programs.h"
#include "support/environment.h"
#include "traces/faults.h"

namespace weft::tool {
namespace {

constexpr const char* exec_footer = R"(Examples:
  weft exec clinfo --list
  weft exec --check --keep-going python3 simulation.py
  weft exec --check --json ./app | jq '.faults[]'
  weft exec gdb ./app

The exit code is the program's. With --check, it is 1 if the program succeeded although a check failed.)";

Exit run_checked(const CLI::App& command, bool as_json) {
  set_environment_variable("WEFT_CHECK", "1");
  const ProgramRun run =
      run_on_weft(command, {.traced = true, .stdout_to_stderr = as_json, .needs_sources = true});
  const CheckSummary summary(run.traces);
  if (as_json) {
    Json report{{"schema", 1}, {"exit_code", run.exit_code}};
    summary.add_to(report);
    std::cout << json_text(report);
  } else {
    std::cerr << summary.faults_text() << summary.totals_text();
  }
  return run.exit_code == 0 && summary.has_failure() ? Exit::failed : static_cast<Exit>(run.exit_code);
}

}  // namespace

Action define_exec(CLI::App& command) {
  command.footer(exec_footer);
  expect_program(command);
  CLI::Option* check = command.add_flag("--check")->description(
      "Report data races, uninitialised values, invalid accesses and divergent barriers");
  const CLI::Option* json = command.add_flag("--json")->needs(check)->description(
      "Print the faults as JSON. The program's own output then goes to standard error");
  const CLI::Option* keep_going =
      command.add_flag("--keep-going")
          ->needs(check)
          ->description("Hide faults from the program, so that it runs to its end");
  return [&command, check, json, keep_going] {
    if (*keep_going) set_environment_variable("WEFT_KEEP_GOING", "1");
    return *check ? run_checked(command, json->count() != 0)
                  : static_cast<Exit>(run_on_weft(command, {}).exit_code);
  };
}

}  // namespace weft::tool
