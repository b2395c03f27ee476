// A finished run, and the forms in which it is written.
#pragma once

#include <map>
#include <optional>

#include "conformance/test.h"

namespace weft::tool {

class Totals {
 public:
  void add(const TestResult& result);

  size_t of(Outcome outcome) const { return counts_[static_cast<size_t>(outcome)]; }
  size_t tests() const;
  /// All that neither passed nor were skipped.
  size_t failures() const { return tests() - of(Outcome::pass) - of(Outcome::skip); }
  double seconds() const { return seconds_; }

 private:
  std::array<size_t, all_outcomes.size()> counts_{};
  double seconds_ = 0;
};

/// An earlier report.
struct Baseline {
  std::filesystem::path path;
  std::map<TestId, Outcome> outcomes;
};

struct Change {
  TestId id;
  Outcome before;
  Outcome after;
};

struct Comparison {
  std::filesystem::path baseline;
  std::vector<Change> changes;  ///< Among the tests of both runs.
  size_t only_now = 0;
  size_t only_before = 0;
};

struct Report {
  Conditions conditions;
  std::string finished;  ///< In UTC, as ISO 8601 writes it.
  std::vector<TestResult> results;
  Totals totals;
  std::map<std::string, Totals> suites;
  std::optional<Comparison> comparison;
};

Report make_report(const Conditions& conditions, const std::vector<TestResult>& results,
                   const std::optional<Baseline>& baseline);

/// Throws a Failure if the file is not a JSON report.
Baseline read_baseline(const std::filesystem::path& path);

std::string json_report(const Report& report);
std::string junit_report(const Report& report);
std::string markdown_report(const Report& report);
/// Writes those three into the folder.
void write_reports(const Report& report, const std::filesystem::path& folder);

/// One sentence on how many tests changed.
std::string describe(const Comparison& comparison);
/// For the terminal. Names the logs and reports in the folder.
std::string summary_of(const Report& report, const std::filesystem::path& folder);

}  // namespace weft::tool
