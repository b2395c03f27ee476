#include "conformance/verdict.h"

#include <algorithm>
#include <fstream>

#include "files.h"

namespace weft::tool {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_reason_length = 240;

/// Patterns for the lines that the suite's harness prints around every test, which give no reason for an
/// outcome.
constexpr std::array harness_lines = {"*...",
                                      "* test not supported",
                                      "PASSED *",
                                      "FAILED sub-test.",
                                      "FAILED test.",
                                      "FAILED * of *",
                                      "SKIPPED *",
                                      "Saving results to *",
                                      "Test * while initialization",
                                      "* passed"};
/// The last line of the device description that every test program prints first.
constexpr std::string_view end_of_banner = "sizeof( void*) = * (device)";

bool is_informative(std::string_view line) {
  return std::ranges::none_of(harness_lines, [&](const char* pattern) { return matches(line, pattern); });
}

bool is_error(std::string_view line) {
  return std::ranges::any_of(std::array{"ERROR", "Error", "error:", "FAIL", " failed"},
                             [&](const char* word) { return line.find(word) != line.npos; });
}

struct LogSummary {
  std::string first_error;
  std::string last_remark;
  size_t remarks = 0;

  /// Some tests record a pass after printing only that they are being skipped.
  bool only_announces_a_skip() const { return remarks == 1 && matches(last_remark, "*kipping*test*"); }
};

/// Reads line by line, because a failing test's log can be huge.
LogSummary summarize_log(const fs::path& log) {
  LogSummary summary;
  std::ifstream file(log, std::ios::binary);
  for (std::string raw; std::getline(file, raw);) {
    const std::string line = printable(join(split(raw.substr(0, max_reason_length), '\r'), " "));
    if (line.empty() || !is_informative(line)) continue;
    if (summary.first_error.empty() && is_error(line)) summary.first_error = line;
    summary.last_remark = line;
    ++summary.remarks;
    if (matches(line, end_of_banner)) summary = {};
  }
  return summary;
}

/// Reads the outcome from a results file. The file looks like JSON but has unescaped strings, so it is
/// searched instead of parsed.
std::optional<Outcome> recorded_outcome(const fs::path& results) {
  if (!fs::exists(results)) return std::nullopt;
  const std::string text = read_text(results);
  const size_t start = text.find("\"results\"");
  for (const Outcome outcome : {Outcome::fail, Outcome::pass, Outcome::skip}) {
    if (text.find(": \"" + name_of(outcome) + '"', start) != text.npos) return outcome;
  }
  return std::nullopt;
}

}  // namespace

Verdict judge(const ChildResult& child, const ChildLimits& limits, const fs::path& results,
              const fs::path& log) {
  if (child.end == ChildEnd::crashed) return {Outcome::crash, child.crash};
  if (child.end == ChildEnd::out_of_time)
    return {Outcome::timeout, "ran for over " + duration_text(limits.time.count())};
  if (child.end == ChildEnd::out_of_memory)
    return {Outcome::out_of_memory, "used over " + size_text(limits.resident_bytes)};

  const std::optional<Outcome> recorded = recorded_outcome(results);
  if (child.exit_code == 0 && !recorded) return {Outcome::fail, "ended without a result"};
  const LogSummary summary = summarize_log(log);
  if (child.exit_code == 0 && recorded != Outcome::fail) {
    if (recorded == Outcome::pass && !summary.only_announces_a_skip()) return {Outcome::pass, ""};
    return {Outcome::skip, summary.last_remark.empty() ? "no reason given" : summary.last_remark};
  }
  if (!summary.first_error.empty()) return {Outcome::fail, summary.first_error};
  return {Outcome::fail, "exit code " + std::to_string(child.exit_code)};
}

}  // namespace weft::tool
