// Device-side enqueue, for a device that uses the host's memory.
#pragma once

#include "runtime/device/device.h"

namespace weft {

/// A task that runs a launch, then the commands that its kernel enqueued, then theirs, and so on. It fails if
/// any of them does.
Task task_with_children(Device& device, Launch launch);

}  // namespace weft
