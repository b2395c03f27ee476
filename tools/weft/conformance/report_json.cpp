#include "conformance/report_json.h"

#include <cmath>

#include "failure.h"
#include "files.h"
#include "support/files.h"

namespace weft::tool {
namespace {

/// Increment this when a field is removed or changes its meaning, but not when one is added.
constexpr int schema = 1;

double rounded_seconds(double seconds) { return std::round(seconds * 1000) / 1000; }

Json json_of(const TestId& id) {
  return {{"suite", id.suite}, {"name", id.name}, {"arguments", id.arguments}};
}

Json json_of(const Totals& totals) {
  Json json;
  for (const Outcome outcome : all_outcomes) json[name_of(outcome)] = totals.of(outcome);
  json["seconds"] = rounded_seconds(totals.seconds());
  return json;
}

Json json_of(const Comparison& comparison) {
  Json changes = Json::array();
  for (const Change& change : comparison.changes) {
    changes.push_back(json_of(change.id));
    changes.back().update({{"before", name_of(change.before)}, {"after", name_of(change.after)}});
  }
  return {{"baseline", to_utf8(comparison.baseline)},
          {"changes", changes},
          {"only_now", comparison.only_now},
          {"only_before", comparison.only_before}};
}

}  // namespace

std::string line_of(const Json& json) {
  std::string line = json_text(json, -1);
  line.pop_back();
  return line;
}

Json json_of(const Conditions& conditions) {
  return {{"cts", to_utf8(conditions.cts_folder)},
          {"mode", name_of(conditions.mode)},
          {"share", conditions.share.text()},
          {"limits", {{"seconds", conditions.time_limit}, {"memory_bytes", conditions.memory_limit}}},
          {"driver", {{"library", to_utf8(conditions.driver)}, {"version", conditions.driver_version}}},
          {"device",
           {{"index", conditions.device_index},
            {"name", conditions.device_name},
            {"type", conditions.device_type}}}};
}

Json json_of(const TestResult& result) {
  Json json = json_of(result.id);
  json.update({{"outcome", name_of(result.outcome)},
               {"reason", result.reason},
               {"seconds", rounded_seconds(result.seconds)},
               {"peak_memory_bytes", result.peak_memory_bytes},
               {"log", result.log}});
  return json;
}

std::optional<TestResult> result_from(const Json& json) try {
  for (const Outcome outcome : all_outcomes) {
    if (json.at("outcome") != name_of(outcome)) continue;
    return TestResult{.id = {json.at("suite"), json.at("name"), json.at("arguments")},
                      .outcome = outcome,
                      .reason = json.at("reason"),
                      .seconds = json.at("seconds"),
                      .peak_memory_bytes = json.at("peak_memory_bytes"),
                      .log = json.at("log")};
  }
  return std::nullopt;
} catch (const Json::exception&) {
  return std::nullopt;
}

std::string json_report(const Report& report) {
  Json json = {{"schema", schema}, {"finished", report.finished}};
  json.update(json_of(report.conditions));
  json["totals"] = json_of(report.totals);
  for (const auto& [suite, totals] : report.suites) json["suites"][suite] = json_of(totals);
  json["comparison"] = report.comparison ? json_of(*report.comparison) : Json();
  for (const TestResult& result : report.results) json["tests"].push_back(json_of(result));
  return json_text(json);
}

Baseline read_baseline(const std::filesystem::path& path) {
  const std::string message = to_utf8(path) + ": not a report of this version of `weft conformance`";
  const Json json = Json::parse(read_text(path), nullptr, /*allow_exceptions=*/false);
  if (json.is_discarded()) throw Failure(Exit::bad_input, message + ": the file is not valid UTF-8 JSON");
  if (!json.contains("tests") || !json.contains("schema") || json.at("schema") != schema)
    throw Failure(Exit::bad_input, message);
  Baseline baseline{.path = path};
  for (const Json& test : json.at("tests")) {
    const std::optional<TestResult> result = result_from(test);
    if (!result) throw Failure(Exit::bad_input, message);
    baseline.outcomes.emplace(result->id, result->outcome);
  }
  return baseline;
}

}  // namespace weft::tool
