#pragma once

#include "runtime/device/device.h"

namespace weft {

/// The device for all the processors that the process may use. Making it starts no thread.
Ref<Device> make_cpu_device();

}  // namespace weft
