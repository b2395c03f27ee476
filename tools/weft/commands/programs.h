// Runs programs on Weft, and collects what their drivers trace.
#pragma once

#include <CLI/App.hpp>

#include "files.h"
#include "protocol/trace.h"

namespace weft::tool {

/// Makes a command take a program and its arguments after its own flags.
void expect_program(CLI::App& command);

struct ProcessTrace {
  uint64_t process;
  std::vector<TraceRecord> records;
};

struct ProgramRun {
  int exit_code;
  std::vector<ProcessTrace> traces;  ///< One for each process that used a device.
};

struct ProgramSettings {
  bool traced = false;
  bool output_to_errors = false;
};

/// Runs the program that a command was given, with nothing registered.
ProgramRun run_on_weft(const CLI::App& command, const ProgramSettings& settings);

}  // namespace weft::tool
