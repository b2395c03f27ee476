// The results of a finished run, and the report formats.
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
  /// The number of tests that neither passed nor were skipped.
  size_t failures() const { return tests() - of(Outcome::pass) - of(Outcome::skip); }
  double seconds() const { return seconds_; }

 private:
  std::array<size_t, all_outcomes.size()> counts_{};
  double seconds_ = 0;
};

/// The outcomes in an earlier report, for comparison.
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
  std::vector<Change> changes;  ///< Tests in both runs whose outcome differs.
  size_t only_now = 0;
  size_t only_before = 0;
};

struct Report {
  Conditions conditions;
  std::string finished;  ///< The time in UTC, in ISO 8601 format.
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
/// Writes report.json, junit.xml and report.md into the folder.
void write_reports(const Report& report, const std::filesystem::path& folder);

/// Returns a sentence that says how many tests changed, are new, or were not run.
std::string describe(const Comparison& comparison);
/// Returns the summary for the terminal, with the paths of the logs and reports in `folder`.
std::string summary_of(const Report& report, const std::filesystem::path& folder);

}  // namespace weft::tool
