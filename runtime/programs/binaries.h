// Whether a device can take a program that was compiled elsewhere.
#pragma once

#include "protocol/binary.h"
#include "runtime/device/device.h"

namespace weft {

/// Throws CL_INVALID_BINARY unless the device can use it. An executable from another build of Weft comes back
/// as one of this build's.
ProgramBinary load_binary(ByteView bytes, const Device& device);

}  // namespace weft
