#pragma once

#include "protocol/messages.h"

namespace weft {

/// The extensions and features of a device with this target.
Language language_of(const Target& target, uint32_t address_bits);

}  // namespace weft
