// Runs a program on Weft for `exec` and `profile`, and collects the driver's traces.
#pragma once

#include <CLI/App.hpp>

#include "traces/trace_files.h"

namespace weft::tool {

/// Makes a command accept a program and its arguments after the command's own flags.
void expect_program(CLI::App& command);

struct ProgramRun {
  int exit_code;
  std::vector<ProcessTrace> traces;
};

struct ProgramSettings {
  bool traced = false;
  bool stdout_to_stderr = false;
  bool needs_sources =
      false;  ///< Keeps PyOpenCL from building its programs from binaries that it has cached.
};

/// Runs the program named on the command line, with Weft as its platform whether or not the driver is
/// registered.
ProgramRun run_on_weft(const CLI::App& command, const ProgramSettings& settings);

}  // namespace weft::tool
