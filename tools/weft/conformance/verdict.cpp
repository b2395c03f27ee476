#include "conformance/verdict.h"

#include <algorithm>
#include <fstream>

#include "files.h"

namespace weft::tool {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_reason_length = 240;

/// What the suite's harness prints around every test, which explains nothing.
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
/// The last line of the description of the device that each program starts with.
constexpr std::string_view end_of_banner = "sizeof( void*) = * (device)";

bool explains(std::string_view line) {
  return std::ranges::none_of(harness_lines, [&](const char* pattern) { return matches(line, pattern); });
}

bool is_error(std::string_view line) {
  return std::ranges::any_of(std::array{"ERROR", "Error", "error:", "FAIL", " failed"},
                             [&](const char* word) { return line.find(word) != line.npos; });
}

struct Clues {
  std::string first_error;
  std::string last_remark;
  size_t remarks = 0;

  /// Some tests record a pass after doing nothing but to say that they do not apply.
  bool only_announce_a_skip() const { return remarks == 1 && matches(last_remark, "*kipping*test*"); }
};

/// Reads by line, because the log of a test that goes wrong can be huge.
Clues read_clues(const fs::path& log) {
  Clues clues;
  std::ifstream file(log, std::ios::binary);
  for (std::string raw; std::getline(file, raw);) {
    const std::string line = printable(join(split(raw.substr(0, max_reason_length), '\r'), " "));
    if (line.empty() || !explains(line)) continue;
    if (clues.first_error.empty() && is_error(line)) clues.first_error = line;
    clues.last_remark = line;
    ++clues.remarks;
    if (matches(line, end_of_banner)) clues = {};
  }
  return clues;
}

/// The file looks like JSON, but its strings are not escaped, so it is searched and not parsed.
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
  const Clues clues = read_clues(log);
  if (child.exit_code == 0 && recorded != Outcome::fail) {
    if (recorded == Outcome::pass && !clues.only_announce_a_skip()) return {Outcome::pass, ""};
    return {Outcome::skip, clues.last_remark.empty() ? "no reason given" : clues.last_remark};
  }
  if (!clues.first_error.empty()) return {Outcome::fail, clues.first_error};
  return {Outcome::fail, "exit code " + std::to_string(child.exit_code)};
}

}  // namespace weft::tool
