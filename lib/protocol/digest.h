#pragma once

#include <optional>
#include <string>

#include "support/bytes.h"

namespace weft {

/// 32 hexadecimal digits: XXH3's 128-bit hash. It guards against accidents, not against forgery.
std::string digest_of(ByteView bytes);

/// The bytes, after their digest.
Bytes seal(ByteView bytes);

/// What was sealed, or nothing if it has changed since.
std::optional<ByteView> unseal(ByteView sealed);

}  // namespace weft
