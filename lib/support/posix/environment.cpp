#include "support/environment.h"

#include <cstdlib>

namespace weft {

std::optional<std::string> environment_variable(const std::string& name) {
  // secure_getenv hides variables from a setuid program, which must not run a compiler that its user chooses.
  const char* value = secure_getenv(name.c_str());
  return value == nullptr ? std::nullopt : std::optional(value);
}

void set_environment_variable(const std::string& name, const std::string& value) {
  setenv(name.c_str(), value.c_str(), /*replace=*/1);
}

std::vector<std::string> program_arguments(int argc, char** argv) { return {argv + 1, argv + argc}; }

std::string text_from_application(std::string text) { return text; }

}  // namespace weft
