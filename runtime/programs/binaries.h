// Whether a device can take a program that was compiled elsewhere.
#pragma once

#include "protocol/binary.h"
#include "runtime/device/device.h"

namespace weft {

/// Throws CL_INVALID_BINARY unless the device can use it. An executable from another build of Weft comes back
/// as one of this build's.
ProgramBinary load_binary(ByteView bytes, const Device& device);

/// Says what a program needs and the device lacks, if there is any such thing.
std::optional<std::string> unmet_need(const ProgramSignature& program, const Device& device);

}  // namespace weft
