// The build options of other platforms and of Clang. docs/dialects.md lists them.
#pragma once

#include <span>

#include "protocol/options.h"

namespace weft {

/// Applies the option that `words` starts with. Returns the number of words that it took, which is zero if
/// the option is unknown. Throws InvalidOptions for a bad value.
size_t apply_vendor_option(std::span<const std::string> words, BuildOptions& options);

}  // namespace weft
