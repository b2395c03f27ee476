// The tool's commands, each in the file of its name.
#pragma once

#include <CLI/App.hpp>

#include <functional>

#include "failure.h"

namespace weft::tool {

/// Runs a command, once its arguments are parsed.
using Action = std::function<Exit()>;

// Each of these describes its command's arguments to the parser.
Action define_info(CLI::App& command);
Action define_doctor(CLI::App& command);
Action define_run(CLI::App& command);
Action define_exec(CLI::App& command);
Action define_profile(CLI::App& command);
Action define_cache(CLI::App& command);
Action define_completion(CLI::App& command);
Action define_compile(CLI::App& command);
Action define_conformance(CLI::App& command);
// Each system has its own version of these two, in install/.
Action define_install(CLI::App& command);
Action define_uninstall(CLI::App& command);

}  // namespace weft::tool
