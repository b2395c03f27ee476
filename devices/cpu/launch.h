#pragma once

#include "cpu/workers.h"
#include "runtime/device/device.h"

namespace weft {

/// `workers` must outlive the task. `memory_bytes` limits the private memory of all its threads together.
Task prepare_launch(Launch launch, Workers& workers, uint64_t memory_bytes);

}  // namespace weft
