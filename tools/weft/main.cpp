#include <CLI/CLI.hpp>

#include <iostream>
#include <map>

#include "commands/commands.h"
#include "support/environment.h"

namespace weft::tool {
namespace {

constexpr const char* footer = R"(Examples:
  weft info                         List the devices and what they offer
  weft install                      Register the driver, so that OpenCL programs find it
  weft doctor                       Find out why a program does not see Weft
  weft exec --check ./app           Run a program on Weft, with its kernels' accesses checked
  weft run add.cl a=1,2 b=zeros:2   Run a kernel with no host program
  weft run --help                   Explain a command

Exit codes: 0 success, 1 a test, kernel or check failed, 2 bad input, 3 no driver or device, 130 interrupted)";

struct Subcommand {
  const char* name;
  Action (*define)(CLI::App&);
  const char* summary;
};

constexpr Subcommand subcommands[] = {
    {"info", define_info, "List the devices and what they offer"},
    {"doctor", define_doctor, "Find out why programs do not see Weft, or cannot run kernels on it"},
    {"run", define_run, "Run a kernel with no host program"},
    {"exec", define_exec, "Run a program on Weft, without registering the driver"},
    {"profile", define_profile, "Run a program on Weft, and time its kernels, transfers and builds"},
    {"cache", define_cache, "Show or clear the kernel cache"},
    {"completion", define_completion, "Print a script that makes a shell complete commands and flags"},
    {"compile", define_compile, "Build a program for any target, or report how it is vectorised"},
    {"install", define_install, "Register the driver, so that OpenCL programs find it"},
    {"uninstall", define_uninstall, "Undo `weft install`"},
    {"conformance", define_conformance, "Run a build of the Khronos conformance suite, one process per test"},
};

/// Removes a `--` from among the flags of `exec` or `profile`. After one, CLI11 would parse the program's
/// flags as its own.
void drop_separator(std::vector<std::string>& arguments, const CLI::App& tool) {
  for (const CLI::App* command : tool.get_subcommands(nullptr)) {
    if (arguments.empty() || !command->check_name(arguments[0]) || !command->get_prefix_command()) continue;
    for (size_t i = 1; i < arguments.size() && arguments[i].starts_with('-'); ++i) {
      if (arguments[i] == "--") return void(arguments.erase(arguments.begin() + i));
      const CLI::Option* option = command->get_option_no_throw(arguments[i]);
      if (option != nullptr && option->get_expected() > 0) ++i;
    }
  }
}

Exit run(std::vector<std::string> arguments) {
  CLI::App tool("The command-line tool of Weft, a portable OpenCL platform.", "weft");
  tool.set_version_flag("--version", "weft " WEFT_VERSION);
  tool.footer(footer);
  tool.require_subcommand(0, 1);
  std::map<std::string, Action> actions;
  for (const auto& [name, define, summary] : subcommands)
    actions[name] = define(*tool.add_subcommand(name, summary));

  drop_separator(arguments, tool);
  try {
    tool.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& help_or_version) {
    tool.exit(help_or_version);
    return Exit::success;
  }
  if (tool.get_subcommands().empty()) {
    std::cerr << tool.help();
    return Exit::bad_input;
  }
  return actions.at(tool.get_subcommands().front()->get_name())();
}

int report_error(const char* message, Exit code) {
  std::cerr << "weft: " << message << '\n';
  return static_cast<int>(code);
}

}  // namespace
}  // namespace weft::tool

int main(int argc, char** argv) {
  using namespace weft::tool;
  try {
    const Exit code = run(weft::program_arguments(argc, argv));
    if (!std::cout.flush()) return report_error("cannot write to standard output", Exit::bad_input);
    return static_cast<int>(code);
  } catch (const Failure& failure) {
    return report_error(failure.what(), failure.code);
  } catch (const std::exception& error) {
    return report_error(error.what(), Exit::bad_input);
  }
}
