// Runs a check in a child process, since the driver reads its settings once, and a kernel may crash or hang.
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
  Verdict verdict = Verdict::right;
  std::string output;  ///< With the driver's log.
};

const char* describe(Verdict verdict);
/// By which the child reports its verdict.
int exit_code_for(Verdict verdict);
Trial run_trial(const Recipe& recipe, const Settings& settings);

/// Leaves out as much as possible while the verdict stays the same.
Recipe shrink(Recipe recipe, const Settings& settings, Verdict verdict);

}  // namespace weft::generator
