// Trace records: what a process did on its devices. If WEFT_TRACE_DIR is set, the driver writes them to a
// file there, which the same build's `weft` tool reads. Each record is encoded as in wire.h, and preceded by
// its 64-bit length.
#pragma once

#include <variant>

#include "protocol/messages.h"

namespace weft {

enum class Activity : uint8_t { kernel, transfer, build, replay };

/// A command or a build.
struct TimedWork {
  Activity activity = Activity::kernel;
  std::string name;
  std::string device;
  uint64_t line = 0;   ///< The timeline's row: one for each queue, and for each thread that builds.
  uint64_t start = 0;  ///< A time from now(), whose clock all processes share.
  uint64_t end = 0;
  uint64_t amount = 0;   ///< The number of work-items or bytes.
  uint64_t variant = 0;  ///< Of a kernel. The last TracedVariant with this id describes it.
  bool has_failed = false;

  WEFT_FIELDS(activity, name, device, line, start, end, amount, variant, has_failed)
};

struct TracedVariant {
  uint64_t id = 0;
  std::string program;                     ///< A digest of its portable IR.
  std::optional<GenerateRequest> request;  ///< Only with WEFT_TRACE_CODE.

  WEFT_FIELDS(id, program, request)
};

/// With WEFT_TRACE_CODE, each program's source, and the name under which it was compiled.
struct TracedSource {
  std::string file;
  std::string text;

  WEFT_FIELDS(file, text)
};

struct CheckedLaunch {
  std::vector<Fault> faults;

  WEFT_FIELDS(faults)
};

using TraceRecord = std::variant<TimedWork, TracedVariant, TracedSource, CheckedLaunch>;

}  // namespace weft
