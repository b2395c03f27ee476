// Trace records: what a process did on its devices. If WEFT_TRACE_DIR is set, the driver writes them to a
// file there, which the same build's `weft` tool reads. Each record is encoded as in wire.h, and preceded by
// its 64-bit length.
#pragma once

#include "protocol/wire.h"

namespace weft {

enum class Activity : uint8_t { kernel, transfer, build, fault };

struct TraceRecord {
  Activity activity = Activity::kernel;
  std::string name;
  std::string device;
  uint64_t line = 0;   ///< The timeline's row: one for each queue, and for each thread that builds.
  uint64_t start = 0;  ///< A time from now(), whose clock all processes share.
  uint64_t end = 0;
  uint64_t amount = 0;  ///< The number of work-items or bytes.

  WEFT_FIELDS(activity, name, device, line, start, end, amount)
};

}  // namespace weft
