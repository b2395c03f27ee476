#include "traces/hot_kernels.h"

#include <set>

#include "client/compiler.h"
#include "support/files.h"

namespace weft::tool {
namespace {

constexpr size_t most_kernels = 5;

const GenerateRequest* hottest_request(const Total& kernel) {
  const auto& times = kernel.nanoseconds_by_variant;
  const auto most = std::ranges::max_element(times, {}, [](const auto& entry) { return entry.second; });
  const GenerateRequest* request =
      most != times.end() && most->first->request ? &*most->first->request : nullptr;
  return request != nullptr && instruction_set(request->target.isa).is_vectorized() ? request : nullptr;
}

}  // namespace

std::vector<KernelReport> report_on_hottest(const std::vector<Total>& totals,
                                            const std::vector<ProcessTrace>& traces,
                                            const std::filesystem::path& folder) {
  std::map<std::string, const std::string*> sources;
  for (const ProcessTrace& trace : traces)
    for (const TracedSource& source : trace.sources) sources[source.file] = &source.text;

  std::vector<KernelReport> reports;
  std::set<std::string> saved;
  for (const Total& total : totals) {
    if (reports.size() == most_kernels || hottest_request(total) == nullptr) continue;
    GenerateRequest request = *hottest_request(total);
    request.wants_remarks = true;
    Reply reply = ask_compiler(request);
    reports.push_back(
        {&total, reply.code ? std::move(reply.code->remarks) : std::vector<Remark>{{.text = reply.log}}});
    for (Remark& remark : reports.back().remarks) {
      const auto source = sources.find(remark.file);
      if (source == sources.end()) continue;
      remark.file = to_utf8(folder / from_utf8(source->first));
      if (!saved.insert(source->first).second) continue;
      make_folder(folder);
      write_text(from_utf8(remark.file), *source->second);
    }
  }
  return reports;
}

}  // namespace weft::tool
