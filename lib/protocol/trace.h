// What a process did on its devices. With WEFT_TRACE_DIR set, the driver writes a file there, which the tool
// of the same build reads. Each record is encoded as in wire.h, after its length as 64 bits.
#pragma once

#include "protocol/wire.h"

namespace weft {

enum class Activity : uint8_t { kernel, transfer, build, fault };

struct TraceRecord {
  Activity activity = Activity::kernel;
  std::string name;
  std::string device;
  uint64_t line = 0;   ///< Tells queues apart, and the threads that build.
  uint64_t start = 0;  ///< On the clock of now(), which all processes share.
  uint64_t end = 0;
  uint64_t amount = 0;  ///< Of work-items or bytes.

  WEFT_FIELDS(activity, name, device, line, start, end, amount)
};

}  // namespace weft
