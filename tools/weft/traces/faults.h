// Sums up what the checks of a run found.
#pragma once

#include "json.h"
#include "traces/trace_files.h"

namespace weft::tool {

class CheckSummary {
 public:
  explicit CheckSummary(const std::vector<ProcessTrace>& traces);

  bool has_failure() const { return failed_launches_ != 0; }
  /// Each distinct fault, on a line of its own.
  std::string faults_text() const;
  std::string totals_text() const;
  /// Adds `launches`, `failed` and `faults` to an object.
  void add_to(Json& object) const;

 private:
  std::vector<Fault> faults_;  ///< In the order in which they were first found.
  size_t launches_ = 0;
  size_t failed_launches_ = 0;
};

}  // namespace weft::tool
