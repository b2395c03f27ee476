// The tool's subcommands. Each is implemented in the file of the same name.
#pragma once

#include <CLI/App.hpp>

#include <functional>

#include "failure.h"

namespace weft::tool {

/// Runs a command after its arguments have been parsed.
using Action = std::function<Exit()>;

// Each function adds a command's options to the parser, and returns the action that runs the command.
Action define_info(CLI::App& command);
Action define_doctor(CLI::App& command);
Action define_run(CLI::App& command);
Action define_exec(CLI::App& command);
Action define_profile(CLI::App& command);
Action define_cache(CLI::App& command);
Action define_completion(CLI::App& command);
Action define_compile(CLI::App& command);
Action define_conformance(CLI::App& command);
// install_linux.cpp and install_windows.cpp implement these two.
Action define_install(CLI::App& command);
Action define_uninstall(CLI::App& command);

}  // namespace weft::tool
