// Environment variables and command-line arguments. Strings in Weft are always UTF-8, on every system.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace weft {

std::optional<std::string> environment_variable(const std::string& name);
/// Only for tools and tests: the driver must not change the application's environment.
void set_environment_variable(const std::string& name, const std::string& value);

/// Returns the arguments after the program's name, given the parameters of `main`. Windows reads the Unicode
/// command line instead, because `argv` loses characters outside the code page.
std::vector<std::string> program_arguments(int argc, char** argv);

/// Converts a string from the application, which may contain paths, to UTF-8. On Windows, a string that is
/// not valid UTF-8 is taken to be in the ANSI code page.
std::string text_from_application(std::string text);

}  // namespace weft
