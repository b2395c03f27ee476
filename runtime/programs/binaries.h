// Loads the binaries that clCreateProgramWithBinary is given.
#pragma once

#include "protocol/binary.h"
#include "runtime/device/device.h"

namespace weft {

/// Throws CL_INVALID_BINARY unless the device can use the binary. An executable that another build of Weft
/// wrote is linked again, which gives it this build's signatures.
ProgramBinary load_binary(ByteView bytes, const Device& device);

}  // namespace weft
