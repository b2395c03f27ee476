#pragma once

#include "program.h"

namespace weft::generator {

/// The driver's settings for one check. Each is left to the environment if it is empty.
struct Settings {
  std::string gang_width;
  std::string instruction_set;
};

enum class Verdict { vectorized, not_vectorized, undefined, refused, launch_failed, mismatch, crash, hang };

inline bool is_right(Verdict verdict) {
  return verdict == Verdict::vectorized || verdict == Verdict::not_vectorized;
}
const char* describe(Verdict verdict);

/// Makes each of the program's launches on Weft, and compares its buffers with the evaluator's.
///
/// That happens in a child process, since the driver reads its settings once, and a kernel may crash.
Verdict check(const Program& program, const Settings& settings, bool explain);

/// Leaves out as much as possible while the verdict stays the same.
Program shrink(Program program, const Settings& settings, Verdict verdict);

}  // namespace weft::generator
