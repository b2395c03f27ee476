#include "conformance/journal.h"

#include <iostream>

#include "conformance/report_json.h"
#include "failure.h"
#include "files.h"
#include "support/files.h"

namespace weft::tool {

namespace fs = std::filesystem;

Journal::Journal(fs::path path, const Conditions& conditions, bool restart) : path_(std::move(path)) {
  Json identity = json_of(conditions);
  identity["driver_modified"] = fs::last_write_time(conditions.driver).time_since_epoch().count();
  const std::string heading = line_of(identity);
  if (!restart && fs::exists(path_)) load_results(heading);

  // Rewriting the file drops a last line that a power cut may have truncated.
  std::string text = heading + '\n';
  for (const auto& [id, result] : results_) text += line_of(json_of(result)) + '\n';
  write_text(path_, text);
  file_.open(path_, std::ios::app | std::ios::binary);
}

void Journal::load_results(const std::string& heading) {
  const std::vector<std::string> lines = split(read_text(path_), '\n');
  if (lines.empty() || lines[0] != heading) {
    std::cerr
        << "Starting again: the interrupted run used a different driver, device, mode, share or limit\n";
    return;
  }
  for (size_t i = 1; i < lines.size(); ++i) {
    if (const auto result = result_from(Json::parse(lines[i], nullptr, /*allow_exceptions=*/false)))
      results_.emplace(result->id, *result);
  }
}

const TestResult* Journal::find(const TestId& id) const {
  const auto found = results_.find(id);
  return found == results_.end() ? nullptr : &found->second;
}

void Journal::add(const TestResult& result) {
  results_.emplace(result.id, result);
  file_ << line_of(json_of(result)) << '\n';
  if (!file_.flush()) throw Failure(Exit::bad_input, to_utf8(path_) + ": cannot be written");
}

void Journal::discard() {
  file_.close();
  fs::remove(path_);
}

}  // namespace weft::tool
