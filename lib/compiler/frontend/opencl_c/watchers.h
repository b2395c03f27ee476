#pragma once

namespace clang {
class Preprocessor;
}

namespace weft {

/// Adds preprocessor callbacks that limit macro expansion, warn about extensions that the device lacks, and
/// clear `cacheable` if the source uses the date or the time.
void add_watchers(clang::Preprocessor& preprocessor, bool& cacheable);

}  // namespace weft
