// Decides what a test's process amounted to.
#pragma once

#include "conformance/test.h"
#include "support/process/child_process.h"

namespace weft::tool {

struct Verdict {
  Outcome outcome;
  std::string reason;
};

/// A pass takes both an exit code of zero and "pass" in the program's results file: the exit code of a skip
/// is zero too. The log supplies the reason, and unmasks a skip that was recorded as a pass.
Verdict judge(const ChildResult& child, const ChildLimits& limits, const std::filesystem::path& results,
              const std::filesystem::path& log);

}  // namespace weft::tool
