#include "traces/totals.h"

#include <set>

namespace weft::tool {

const char* name_of(Activity activity) {
  return std::array{"kernel", "transfer", "build", "replay"}.at(static_cast<size_t>(activity));
}

std::vector<Total> add_up(const std::vector<ProcessTrace>& traces) {
  std::map<std::tuple<std::string, Activity, std::string, std::string>, Total> sums;
  std::map<std::pair<std::string, std::string>, std::set<std::string>> programs;
  for (const ProcessTrace& trace : traces) {
    for (const ProcessTrace::Work& work : trace.work) {
      Total& sum = sums[{work.device, work.activity, work.name, work.code ? work.code->program : ""}];
      sum.first = &work;
      ++sum.count;
      sum.failures += work.has_failed ? 1 : 0;
      sum.nanoseconds += work.end - work.start;
      sum.amount += work.amount;
      if (!work.code) continue;
      sum.nanoseconds_by_variant[work.code.get()] += work.end - work.start;
      programs[{work.device, work.name}].insert(work.code->program);
    }
  }
  std::vector<Total> totals;
  totals.reserve(sums.size());
  for (auto& [key, sum] : sums) {
    const bool has_namesake = sum.first->code && programs[{sum.first->device, sum.first->name}].size() > 1;
    sum.label = sum.first->name + (has_namesake ? " (program " + sum.program() + ")" : "");
    totals.push_back(std::move(sum));
  }
  std::ranges::sort(totals, {},
                    [](const Total& total) { return std::pair(total.first->device, -total.seconds()); });
  return totals;
}

}  // namespace weft::tool
