#pragma once

#include "runtime/device/device.h"

namespace weft {

/// A device for each of NVIDIA's GPUs that Weft can use. The log says why any is left out. `host` does the
/// parts of their work that are the processor's.
std::vector<Ref<Device>> make_cuda_devices(Device& host);

}  // namespace weft
