#pragma once

#include "offload/accelerator.h"

namespace weft {

/// Throws CL_OUT_OF_RESOURCES if the launch needs more registers, local memory or private memory than the
/// device has. `limits` and `memory` must outlive the task.
Task prepare_offload_launch(Launch launch, const AcceleratorLimits& limits, DeviceMemory& memory);

}  // namespace weft
