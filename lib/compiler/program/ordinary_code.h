#pragma once

namespace llvm {
class Function;
}

namespace weft {

/// Whether every back end is known to compile all that a kernel reaches. Clang's own built-ins and types
/// give code of which that is not known, and a build must then try, so that it is not a launch that fails.
bool has_only_ordinary_code(const llvm::Function& kernel);

}  // namespace weft
