#include "conformance/report.h"

#include <ctime>
#include <iomanip>
#include <numeric>
#include <sstream>

#include "files.h"
#include "support/files.h"

namespace weft::tool {
namespace {

namespace fs = std::filesystem;

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::ostringstream text;
  text << std::put_time(std::gmtime(&now), "%Y-%m-%dT%H:%M:%SZ");
  return text.str();
}

Comparison compare(const Baseline& baseline, const std::vector<TestResult>& results) {
  Comparison comparison{.baseline = baseline.path, .only_before = baseline.outcomes.size()};
  for (const TestResult& result : results) {
    const auto before = baseline.outcomes.find(result.id);
    if (before == baseline.outcomes.end()) {
      ++comparison.only_now;
      continue;
    }
    --comparison.only_before;
    if (before->second != result.outcome)
      comparison.changes.push_back({result.id, before->second, result.outcome});
  }
  return comparison;
}

void print_table(const Report& report, std::ostream& out) {
  size_t width = std::string_view("suite").size();
  for (const auto& [suite, totals] : report.suites) width = std::max(width, suite.size());
  const auto row = [&](const std::string& suite, auto passed, auto failed, auto skipped, const auto& time) {
    out << std::left << std::setw(width) << suite << std::right << std::setw(8) << passed << std::setw(8)
        << failed << std::setw(9) << skipped << "  " << time << '\n';
  };
  const auto totals_row = [&](const std::string& suite, const Totals& totals) {
    row(suite, totals.of(Outcome::pass), totals.failures(), totals.of(Outcome::skip),
        duration_text(totals.seconds()));
  };
  row("suite", "passed", "failed", "skipped", "time");
  for (const auto& [suite, totals] : report.suites) totals_row(printable(suite), totals);
  if (report.suites.size() > 1) totals_row("total", report.totals);
}

}  // namespace

void Totals::add(const TestResult& result) {
  ++counts_[static_cast<size_t>(result.outcome)];
  seconds_ += result.seconds;
}

size_t Totals::tests() const { return std::accumulate(counts_.begin(), counts_.end(), size_t{0}); }

Report make_report(const Conditions& conditions, const std::vector<TestResult>& results,
                   const std::optional<Baseline>& baseline) {
  Report report{.conditions = conditions, .finished = utc_now(), .results = results};
  for (const TestResult& result : results) {
    report.totals.add(result);
    report.suites[result.id.suite].add(result);
  }
  if (baseline) report.comparison = compare(*baseline, results);
  return report;
}

void write_reports(const Report& report, const fs::path& folder) {
  write_text(folder / "report.json", json_report(report));
  write_text(folder / "junit.xml", junit_report(report));
  write_text(folder / "report.md", markdown_report(report));
}

std::string describe(const Comparison& comparison) {
  return "Since " + to_utf8(comparison.baseline) + ": " + std::to_string(comparison.changes.size()) +
         " changed, " + std::to_string(comparison.only_now) + " new, " +
         std::to_string(comparison.only_before) + " not run this time.";
}

std::string summary_of(const Report& report, const fs::path& folder) {
  std::ostringstream out;
  print_table(report, out);
  if (report.totals.failures() > 0) out << "\nFailures:\n";
  for (const TestResult& result : report.results) {
    if (!is_failure(result.outcome)) continue;
    out << "  " << name_of(result.outcome) << ' ' << printable(label_of(result.id)) << ": "
        << to_utf8((folder / from_utf8(result.log))) << '\n';
  }
  if (report.comparison) {
    out << '\n' << describe(*report.comparison) << '\n';
    for (const Change& change : report.comparison->changes) {
      out << "  " << printable(label_of(change.id)) << ": " << name_of(change.before) << " -> "
          << name_of(change.after) << '\n';
    }
  }
  out << "\nReports: " << to_utf8(folder / "report.md") << ", report.json and junit.xml\n";
  return out.str();
}

}  // namespace weft::tool
