// The text that a process is given. All of Weft's own text is UTF-8, whatever the system's is.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace weft {

std::optional<std::string> environment_variable(const std::string& name);
/// For tools and tests. The driver leaves the application's environment alone.
void set_environment_variable(const std::string& name, const std::string& value);

/// The words after the program's name. It takes the parameters of `main`, which on Windows have lost letters.
std::vector<std::string> program_arguments(int count, char** words);

/// Text from an application that may name files. On Windows, what is not UTF-8 is in the application's code
/// page.
std::string text_from_application(std::string text);

}  // namespace weft
