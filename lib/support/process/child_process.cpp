#include "support/process/child_process.h"

#include <algorithm>

#include "support/process/console.h"
#include "support/process/supervised_process.h"

namespace weft {

ChildResult run_child(const ProcessCommand& command, const ChildLimits& limits) {
  using namespace std::chrono_literals;
  const auto started = std::chrono::steady_clock::now();
  const auto elapsed = [&] { return std::chrono::steady_clock::now() - started; };

  SupervisedProcess child(command);
  std::optional<ChildEnd> stopped;
  for (auto interval = 1ms; !stopped && !child.wait(interval); interval = std::min(2 * interval, 20ms)) {
    if (interrupted())
      stopped = ChildEnd::interrupted;
    else if (elapsed() > limits.time)
      stopped = ChildEnd::out_of_time;
    else if (child.resident_bytes() > limits.resident_bytes)
      stopped = ChildEnd::out_of_memory;
  }

  ChildResult result = child.finish();
  // The peak may have come between two polls.
  if (!stopped && result.peak_resident_bytes > limits.resident_bytes) stopped = ChildEnd::out_of_memory;
  if (stopped) result = {.end = *stopped, .peak_resident_bytes = result.peak_resident_bytes};
  result.time = elapsed();
  return result;
}

}  // namespace weft
