#include "traces/trace_files.h"

#include <map>

#include "support/environment.h"
#include "support/files.h"

namespace weft::tool {
namespace {

/// Reads one process's trace, ignoring a truncated last record, which a killed process may leave.
ProcessTrace read_trace(const std::filesystem::path& file) {
  const std::string text = read_text(file);
  ProcessTrace trace{std::stoull(to_utf8(file.filename()))};
  std::map<uint64_t, std::shared_ptr<const TracedVariant>> variants;
  for (ByteView rest = bytes_of(text); rest.size() >= sizeof(uint64_t);) {
    const auto size = decode<uint64_t>(rest.first(sizeof(uint64_t)));
    rest = rest.subspan(sizeof size);
    if (size > rest.size()) break;
    const auto record = decode<TraceRecord>(rest.first(size));
    rest = rest.subspan(size);
    if (const auto* work = std::get_if<TimedWork>(&record))
      trace.work.push_back({*work, variants[work->variant]});
    if (const auto* code = std::get_if<TracedVariant>(&record))
      variants[code->id] = std::make_shared<TracedVariant>(*code);
    if (const auto* source = std::get_if<TracedSource>(&record)) trace.sources.push_back(*source);
    if (const auto* launch = std::get_if<CheckedLaunch>(&record)) trace.checked_launches.push_back(*launch);
  }
  return trace;
}

}  // namespace

TraceFolder::TraceFolder() { set_environment_variable("WEFT_TRACE_DIR", to_utf8(folder_.path())); }

std::vector<ProcessTrace> TraceFolder::read() const {
  std::vector<ProcessTrace> traces;
  for (const auto& file : std::filesystem::directory_iterator(folder_.path()))
    traces.push_back(read_trace(file));
  std::ranges::sort(traces, {}, &ProcessTrace::process);
  return traces;
}

}  // namespace weft::tool
