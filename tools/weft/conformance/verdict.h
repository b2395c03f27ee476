// Derives a test's outcome from its process, results file and log.
#pragma once

#include "conformance/test.h"
#include "support/process/child_process.h"

namespace weft::tool {

struct Verdict {
  Outcome outcome;
  std::string reason;
};

/// A pass needs both exit code zero and "pass" in the results file, since a skipped test also exits with
/// zero. The log supplies the reason, and reveals skips that were recorded as passes.
Verdict judge(const ChildResult& child, const ChildLimits& limits, const std::filesystem::path& results,
              const std::filesystem::path& log);

}  // namespace weft::tool
