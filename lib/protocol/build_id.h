#pragma once

#include <string_view>

namespace weft {

/// Such as "0.1.0".
std::string_view version();

/// A digest of all that decides what code the compiler makes, and how the runtime calls it. Whatever was made
/// under another id is made again.
std::string_view build_id();

}  // namespace weft
