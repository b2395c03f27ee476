#pragma once

#include "vulkan/vulkan_accelerator.h"

namespace weft::vulkan {

/// Returns the claimed traits that hold when a kernel tries them. That opens the GPU and starts the compiler,
/// so the answer is cached for each version of the driver. Throws std::runtime_error if the kernel cannot
/// run.
Traits probe_traits(VulkanAccelerator& accelerator);

}  // namespace weft::vulkan
