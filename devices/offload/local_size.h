#pragma once

#include "runtime/device/device.h"

namespace weft {

/// Implements Device::choose_local_size for hardware that runs a sub-group at a time. It keeps a given local
/// size that fills a sub-group. Otherwise it chooses one that does, and is as wide in x as possible.
Size3 choose_simt_local_size(const NDRange& range, bool must_divide, const Device& device);

}  // namespace weft
