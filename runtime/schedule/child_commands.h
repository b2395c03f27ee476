// Device-side enqueue, for a device that runs in the host's memory.
#pragma once

#include "runtime/device/device.h"

namespace weft {

/// Runs a launch, then the commands that it has enqueued, and so on. It fails if any of them does.
Task task_with_children(Device& device, Launch launch);

}  // namespace weft
