// Checks each kernel in a child process, because the driver reads its settings only once per process, and a
// kernel may crash or hang.
#pragma once

#include <chrono>

#include "recipe.h"

namespace weft::generator {

struct Settings {
  std::string gang_width;
  std::string instruction_set;
  std::chrono::seconds time_allowed;
};

struct Trial {
  Verdict verdict = Verdict::correct;
  std::string output;  ///< The child's output, including the driver's log.
};

const char* describe(Verdict verdict);
/// Returns the exit code with which the child process reports `verdict`.
int exit_code_for(Verdict verdict);
Trial run_trial(const Recipe& recipe, const Settings& settings);

/// Removes as many launches and statements as possible while the kernel still fails with `verdict`.
Recipe shrink(Recipe recipe, const Settings& settings, Verdict verdict);

}  // namespace weft::generator
