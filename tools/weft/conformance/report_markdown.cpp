// The Markdown report: counts per suite, then the tests that changed, failed or were skipped.
#include <sstream>

#include "conformance/report.h"

namespace weft::tool {
namespace {

using Cells = std::vector<std::string>;

/// Escapes the characters that Markdown would read as a table border, a link, emphasis or HTML.
std::string escaped(const std::string& text) {
  constexpr std::string_view special = "\\`*[]<>|&";
  std::string safe;
  for (const char character : printable(text)) {
    if (special.find(character) != special.npos) safe += '\\';
    safe += character;
  }
  return safe;
}

void print_row(const Cells& cells, std::ostream& out) {
  for (const std::string& cell : cells) out << "| " << escaped(cell) << ' ';
  out << "|\n";
}

void print_table(const Cells& heading, const std::vector<Cells>& rows, std::ostream& out) {
  if (rows.empty()) return;
  out << '\n';
  print_row(heading, out);
  print_row(Cells(heading.size(), "---"), out);
  for (const Cells& row : rows) print_row(row, out);
}

Cells row_of(const std::string& suite, const Totals& totals) {
  Cells cells = {suite};
  for (const Outcome outcome : all_outcomes) cells.push_back(std::to_string(totals.of(outcome)));
  cells.push_back(duration_text(totals.seconds()));
  return cells;
}

void print_totals(const Report& report, std::ostream& out) {
  std::vector<Cells> rows;
  rows.reserve(report.suites.size() + 1);
  for (const auto& [suite, totals] : report.suites) rows.push_back(row_of(suite, totals));
  rows.push_back(row_of("total", report.totals));
  print_table({"suite", "passed", "failed", "crashed", "timed out", "out of memory", "skipped", "time"}, rows,
              out);
}

void print_changes(const Comparison& comparison, std::ostream& out) {
  std::vector<Cells> rows;
  rows.reserve(comparison.changes.size());
  for (const Change& change : comparison.changes)
    rows.push_back({label_of(change.id), name_of(change.before), name_of(change.after)});
  out << "\n## Changes\n\n" << escaped(describe(comparison)) << '\n';
  print_table({"test", "before", "now"}, rows, out);
}

void print_failures(const Report& report, std::ostream& out) {
  std::vector<Cells> rows;
  for (const TestResult& result : report.results) {
    if (is_failure(result.outcome))
      rows.push_back({label_of(result.id), name_of(result.outcome), result.reason, result.log});
  }
  if (!rows.empty()) out << "\n## Failures\n";
  print_table({"test", "outcome", "reason", "log"}, rows, out);
}

void print_skips(const Report& report, std::ostream& out) {
  std::map<std::pair<std::string, std::string>, Cells> by_suite_and_reason;
  for (const TestResult& result : report.results) {
    if (result.outcome == Outcome::skip)
      by_suite_and_reason[{result.id.suite, result.reason}].push_back(label_in_suite(result.id));
  }
  std::vector<Cells> rows;
  rows.reserve(by_suite_and_reason.size());
  for (const auto& [key, names] : by_suite_and_reason)
    rows.push_back({key.first, key.second, join(names, ", ")});
  if (!rows.empty()) out << "\n## Skips\n";
  print_table({"suite", "reason", "tests"}, rows, out);
}

}  // namespace

std::string markdown_report(const Report& report) {
  const Conditions& conditions = report.conditions;
  std::ostringstream out;
  out << "# OpenCL conformance tests\n\n"
      << "- Device: " << escaped(conditions.device_name) << '\n'
      << "- Driver: " << escaped(conditions.driver_version) << '\n'
      << "- Mode: " << name_of(conditions.mode) << '\n'
      << "- Share: " << conditions.share.text() << '\n'
      << "- Limits per test: " << duration_text(conditions.time_limit) << ", "
      << size_text(conditions.memory_limit) << '\n'
      << "- Finished: " << report.finished << '\n';
  print_totals(report, out);
  if (report.comparison) print_changes(*report.comparison, out);
  print_failures(report, out);
  print_skips(report, out);
  return out.str();
}

}  // namespace weft::tool
