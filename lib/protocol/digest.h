#pragma once

#include <optional>
#include <string>

#include "support/bytes.h"

namespace weft {

/// Returns XXH3's 128-bit hash as 32 hexadecimal digits. It detects corruption, but is not cryptographic.
std::string digest_of(ByteView bytes);

/// Returns the bytes with their digest in front.
Bytes seal(ByteView bytes);

/// Returns the bytes that were sealed, or nothing if they no longer match their digest.
std::optional<ByteView> unseal(ByteView sealed);

}  // namespace weft
