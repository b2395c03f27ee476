// Builds OpenCL's copies and fills from the few commands that a CommandStream has.
#pragma once

#include "offload/staging.h"

namespace weft {

/// The parts of an OffloadDevice that its transfers use. They outlive every task.
struct TransferResources {
  Accelerator& accelerator;
  const AcceleratorLimits& limits;
  DeviceMemory& memory;
  Staging& staging;
};

/// At least one side of the copy is a memory object.
Task prepare_offload_copy(const Copy& copy, const TransferResources& device);
/// The fill is of a memory object.
Task prepare_offload_fill(const Fill& fill, const TransferResources& device);

}  // namespace weft
