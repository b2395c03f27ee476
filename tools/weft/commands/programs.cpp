#include "commands/programs.h"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "failure.h"
#include "icd/driver.h"
#include "icd/loaders.h"
#include "support/environment.h"
#include "support/files.h"
#include "support/process/child_process.h"

namespace weft::tool {
namespace {

std::vector<std::string> program_of(const CLI::App& command) {
  std::vector<std::string> command_line = command.remaining();
  if (!command_line.empty() && command_line[0].starts_with('-'))
    throw Failure(Exit::bad_input, command_line[0] + ": `weft " + command.get_name() + "` has no such flag");
  if (command_line.empty()) throw Failure(Exit::bad_input, "PROGRAM is required");
  return command_line;
}

}  // namespace

void expect_program(CLI::App& command) {
  struct Help : CLI::Formatter {
    std::string make_usage(const CLI::App* /*command*/, std::string name) const override {
      return "Usage: " + name + " [OPTIONS] PROGRAM [ARGUMENT...]\n";
    }
  };
  command.prefix_command();
  command.formatter(std::make_shared<Help>());
}

ProgramRun run_on_weft(const CLI::App& command, const ProgramSettings& settings) {
  const std::vector<std::string> command_line = program_of(command);
  const std::filesystem::path driver = own_driver().lexically_normal();
  if (!exists(driver)) throw Failure(Exit::no_driver, to_utf8(driver) + ": the driver is missing");
  const TemporaryFolder scratch;
  select_driver_for_children(driver, scratch.path());
  if (settings.needs_sources) set_environment_variable("PYOPENCL_NO_CACHE", "1");
  std::optional<TraceFolder> traces;
  if (settings.traced) traces.emplace();

  ProgramRun run{};
  try {
    run.exit_code = run_attached(command_line, settings.stdout_to_stderr);
  } catch (const std::system_error& error) {
    throw Failure(Exit::cannot_run, command_line[0] + ": cannot be run: " + error.code().message());
  }
  if (traces) run.traces = traces->read();
  return run;
}

}  // namespace weft::tool
