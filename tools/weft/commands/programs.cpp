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

/// Reads one process's trace, ignoring a truncated last record, which a killed process may leave.
ProcessTrace read_trace(const std::filesystem::path& file) {
  const std::string text = read_text(file);
  ProcessTrace trace{std::stoull(to_utf8(file.filename()))};
  for (ByteView rest = bytes_of(text); rest.size() >= sizeof(uint64_t);) {
    const auto size = decode<uint64_t>(rest.first(sizeof(uint64_t)));
    rest = rest.subspan(sizeof size);
    if (size > rest.size()) break;
    trace.records.push_back(decode<TraceRecord>(rest.first(size)));
    rest = rest.subspan(size);
  }
  return trace;
}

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
  const std::filesystem::path traces = scratch.path() / "traces";
  make_folder(traces);
  select_driver_for_children(driver, scratch.path());
  if (settings.traced) set_environment_variable("WEFT_TRACE_DIR", to_utf8(traces));

  ProgramRun run{};
  try {
    run.exit_code = run_attached(command_line, settings.stdout_to_stderr);
  } catch (const std::system_error& error) {
    throw Failure(Exit::cannot_run, command_line[0] + ": cannot be run: " + error.code().message());
  }
  for (const auto& file : std::filesystem::directory_iterator(traces)) run.traces.push_back(read_trace(file));
  return run;
}

}  // namespace weft::tool
