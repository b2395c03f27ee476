// Records launches, transfers and builds in a file for `weft profile`, if WEFT_TRACE_DIR is set.
#pragma once

#include "protocol/trace.h"
#include "runtime/device/device.h"
#include "support/settings.h"

namespace weft {

inline bool is_tracing() { return !settings().trace_folder.empty(); }

/// Appends a record. An error is only logged.
void trace(const TraceRecord& record) noexcept;

/// The name under which a transfer command is traced, such as "read". Null for any other command.
const char* transfer_name(cl_command_type type);

/// Records a build that lasts from its construction to its destruction.
class TracedBuild {
 public:
  TracedBuild(std::string name, std::string device);
  TracedBuild(const TracedBuild&) = delete;
  ~TracedBuild();

 private:
  TraceRecord record_;
};

}  // namespace weft
