#include "runtime/schedule/trace.h"

#include <fstream>
#include <thread>

#include "support/files.h"
#include "support/log.h"
#include "support/threads.h"

namespace weft {
namespace {

struct TraceFile {
  std::mutex mutex;
  // The name includes the time, because process ids are reused.
  std::ofstream stream{settings().trace_folder / concat(process_id(), ".", now()), std::ios::binary};
};

}  // namespace

void trace(const TraceRecord& record) noexcept try {
  if (!is_tracing()) return;
  const Bytes bytes = encode(encode(record));
  auto& file = per_process<TraceFile>();
  const std::scoped_lock lock(file.mutex);
  // Flush each record, since the application may crash.
  if (!(file.stream << text_of(bytes) << std::flush))
    log(LogLevel::error, "cannot write a trace in ", to_utf8(settings().trace_folder));
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the record is left out of the trace.
}

TimedWork timed_work(const Task& task, const Device& device, const void* queue, uint64_t start,
                     uint64_t end) {
  return {.name = task.kernel != nullptr ? task.kernel->name : "",
          .device = device.properties().name,
          .line = reinterpret_cast<uintptr_t>(queue),
          .start = start,
          .end = end,
          .amount = task.amount,
          .variant = reinterpret_cast<uintptr_t>(task.variant)};
}

const char* transfer_name(cl_command_type type) {
  switch (type) {
    case CL_COMMAND_READ_BUFFER:
    case CL_COMMAND_READ_BUFFER_RECT:
    case CL_COMMAND_READ_IMAGE: return "read";
    case CL_COMMAND_WRITE_BUFFER:
    case CL_COMMAND_WRITE_BUFFER_RECT:
    case CL_COMMAND_WRITE_IMAGE: return "write";
    case CL_COMMAND_COPY_BUFFER:
    case CL_COMMAND_COPY_BUFFER_RECT:
    case CL_COMMAND_COPY_IMAGE:
    case CL_COMMAND_COPY_BUFFER_TO_IMAGE:
    case CL_COMMAND_COPY_IMAGE_TO_BUFFER:
    case CL_COMMAND_MEMCPY_INTEL:
    case CL_COMMAND_SVM_MEMCPY: return "copy";
    case CL_COMMAND_FILL_BUFFER:
    case CL_COMMAND_FILL_IMAGE:
    case CL_COMMAND_MEMFILL_INTEL:
    case CL_COMMAND_SVM_MEMFILL: return "fill";
    case CL_COMMAND_MAP_BUFFER:
    case CL_COMMAND_MAP_IMAGE: return "map";
    case CL_COMMAND_UNMAP_MEM_OBJECT: return "unmap";
    case CL_COMMAND_MIGRATE_MEM_OBJECTS: return "migrate";
    default: return nullptr;
  }
}

TracedBuild::TracedBuild(std::string name, std::string device)
    : record_{.activity = Activity::build,
              .name = std::move(name),
              .device = std::move(device),
              .line = std::hash<std::thread::id>()(std::this_thread::get_id()),
              .start = now()} {}

TracedBuild::~TracedBuild() {
  record_.end = now();
  trace(std::move(record_));  // A copy could throw.
}

}  // namespace weft
