#pragma once

#include "cpu/workers.h"
#include "runtime/device/device.h"

namespace weft {

/// The workers must outlive the task. Together they may use `memory_bytes` for private variables.
Task prepare_launch(Launch launch, Workers& workers, uint64_t memory_bytes);

}  // namespace weft
