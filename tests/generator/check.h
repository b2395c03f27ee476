#pragma once

#include "program.h"

namespace weft::generator {

/// The driver's settings for one check.
struct Settings {
  std::string gang_width;
  std::string instruction_set;
};

/// What it takes to make a program again, in another process.
struct Recipe {
  uint64_t seed = 1;
  int launches = 2;
  int only_launch = -1;          ///< Negative for all.
  std::vector<size_t> left_out;  ///< The numbers of optional parts.

  Program program() const;
};

enum class Verdict {
  vectorized,
  not_vectorized,
  undefined,
  untranslatable,
  refused,
  launch_failed,
  mismatch,
  crash,
  hang
};

inline bool is_right(Verdict verdict) {
  return verdict == Verdict::vectorized || verdict == Verdict::not_vectorized;
}
const char* describe(Verdict verdict);

/// Makes each of the program's launches on Weft, and compares its buffers with the evaluator's. Prints what
/// it does, and returns an exit code for `check`.
int check_in_this_process(const Recipe& recipe);

/// The same in a child process, since the driver reads its settings once, and a kernel may crash.
Verdict check(const Recipe& recipe, const Settings& settings, bool explain);

/// Leaves out as much as possible while the verdict stays the same.
Recipe shrink(Recipe recipe, const Settings& settings, Verdict verdict);

}  // namespace weft::generator
