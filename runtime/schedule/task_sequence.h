// Combines the tasks of a command buffer into one.
#pragma once

#include "runtime/device/device.h"

namespace weft {

using SharedTasks = std::vector<std::shared_ptr<const Task>>;

/// A task that runs these in order. It keeps them alive, and with them their code and their memory.
Task join_tasks(SharedTasks tasks, Device& device);

/// Like join_tasks, but each run of two or more tasks that can be captured goes through Device::capture.
Task join_and_capture_tasks(const SharedTasks& tasks, Device& device);

}  // namespace weft
