// Records launches, transfers and builds in a file for `weft profile`, if WEFT_TRACE_DIR is set.
#pragma once

#include "protocol/trace.h"
#include "runtime/device/device.h"
#include "support/settings.h"

namespace weft {

inline bool is_tracing() { return !settings().trace_folder.empty(); }

/// Appends a record. An error is only logged.
void trace(const TraceRecord& record) noexcept;

/// Describes a launch or a transfer that has ended. `queue` identifies its row in the timeline.
TimedWork timed_work(const Task& task, const Device& device, const void* queue, uint64_t start, uint64_t end);

/// The name under which a transfer command is traced, such as "read". Null for any other command.
const char* transfer_name(cl_command_type type);

/// Records a build that lasts from its construction to its destruction.
class TracedBuild {
 public:
  TracedBuild(std::string name, std::string device);
  TracedBuild(const TracedBuild&) = delete;
  ~TracedBuild();

 private:
  TimedWork record_;
};

}  // namespace weft
