// Writes down what the process does on its devices, if WEFT_TRACE_DIR asks for that.
#pragma once

#include "protocol/trace.h"
#include "runtime/device/device.h"
#include "support/settings.h"

namespace weft {

inline bool is_tracing() { return !settings().trace_folder.empty(); }

/// A trace that cannot be written costs the application nothing but a line in the log.
void trace(const TraceRecord& record) noexcept;

/// What the trace calls a command that moves memory. Null for any other.
const char* transfer_name(cl_command_type type);

/// Traces its own lifetime as a build.
class TracedBuild {
 public:
  TracedBuild(std::string name, std::string device);
  TracedBuild(const TracedBuild&) = delete;
  ~TracedBuild();

 private:
  TraceRecord record_;
};

}  // namespace weft
