#include "traces/faults.h"

#include <map>

#include "support/text.h"

namespace weft::tool {
namespace {

const char* name_of(FaultKind kind) {
  return std::array{"out_of_bounds", "use_after_free", "read_only",    "outside_image", "divergent_barrier",
                    "uninitialized", "race",           "equal_values", "lock_step"}
      .at(static_cast<size_t>(kind));
}

}  // namespace

CheckSummary::CheckSummary(const std::vector<ProcessTrace>& traces) {
  std::map<std::string, size_t> indices;
  for (const ProcessTrace& trace : traces) {
    for (const CheckedLaunch& launch : trace.checked_launches) {
      ++launches_;
      failed_launches_ += std::ranges::any_of(launch.faults, &Fault::fails_launch) ? 1 : 0;
      for (const Fault& fault : launch.faults) {
        const auto [known, is_new] = indices.try_emplace(fault.identity(), faults_.size());
        is_new ? faults_.push_back(fault) : void(faults_[known->second].count += fault.count);
      }
    }
  }
}

std::string CheckSummary::faults_text() const {
  std::string text;
  for (const Fault& fault : faults_)
    text +=
        concat("weft: ", fault.message, fault.count == 1 ? "" : concat(" (", fault.count, " times)"), "\n");
  return text;
}

std::string CheckSummary::totals_text() const {
  const size_t distinct = std::ranges::count_if(faults_, &Fault::fails_launch);
  return concat(
      "weft: checked ", launches_, launches_ == 1 ? " launch: " : " launches: ", failed_launches_, " failed",
      distinct == 0 ? "" : concat(", with ", distinct, distinct == 1 ? " fault" : " distinct faults"), "\n");
}

void CheckSummary::add_to(Json& object) const {
  object["launches"] = launches_;
  object["failed"] = failed_launches_;
  Json& faults = object["faults"] = Json::array();
  for (const Fault& fault : faults_) {
    Json accesses = Json::array();
    for (const Party& party : fault.parties)
      accesses.push_back({{"file", party.file}, {"line", party.line}, {"work_item", party.global_id}});
    faults.push_back({{"kind", name_of(fault.kind)},
                      {"fails", fault.fails_launch()},
                      {"count", fault.count},
                      {"program", fault.program.substr(0, 8)},
                      {"kernel", fault.kernel},
                      {"object", fault.object},
                      {"accesses", accesses},
                      {"message", fault.message}});
  }
}

}  // namespace weft::tool
