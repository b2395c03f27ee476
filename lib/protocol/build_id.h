#pragma once

#include <string_view>

namespace weft {

/// Returns the release's version, such as "0.1.0".
std::string_view version();

/// Returns a digest of the sources that determine the generated code and how the runtime calls it. Cached
/// code with another build id is compiled again.
std::string_view build_id();

}  // namespace weft
