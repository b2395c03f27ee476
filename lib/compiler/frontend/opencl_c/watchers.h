#pragma once

namespace clang {
class Preprocessor;
}

namespace weft {

/// Has the preprocessor hold macros to their limit, warn of extensions that the device lacks, and clear
/// `cacheable` if the source uses the date or the time.
void add_watchers(clang::Preprocessor& preprocessor, bool& cacheable);

}  // namespace weft
