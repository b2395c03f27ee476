#pragma once

#include <string>
#include <vector>

#include "support/bytes.h"

namespace llvm {
class Triple;
}

namespace weft {

/// Returns the symbols that the objects use and none of them defines.
std::vector<std::string> undefined_symbols(const std::vector<Bytes>& objects);

/// Links objects into a shared object or a DLL, with LLD. Throws InternalError for an undefined symbol.
///
/// As a side effect, LLD resets all of LLVM's command-line options to their defaults.
Bytes link_shared_object(const std::vector<Bytes>& objects, const llvm::Triple& triple);

}  // namespace weft
