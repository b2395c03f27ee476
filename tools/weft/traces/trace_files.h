#pragma once

#include <memory>

#include "files.h"
#include "protocol/trace.h"

namespace weft::tool {

struct ProcessTrace {
  struct Work : TimedWork {
    std::shared_ptr<const TracedVariant> code;  ///< Null unless it is a launch.
  };

  uint64_t process;
  std::vector<Work> work;
  std::vector<TracedSource> sources;
  std::vector<CheckedLaunch> checked_launches;
};

/// Makes the driver trace into a temporary folder: in this process if it has not read its settings yet, and
/// in those that it starts.
class TraceFolder {
 public:
  TraceFolder();

  /// Returns one trace for each process that used a device.
  std::vector<ProcessTrace> read() const;

 private:
  TemporaryFolder folder_;
};

}  // namespace weft::tool
