#pragma once

namespace llvm {
class Function;
}

namespace weft {

/// True if every back end is known to support all the IR that a kernel reaches. Clang's own built-in
/// functions and types can produce other IR. The build then compiles the kernel as a trial, so that an error
/// fails the build rather than a launch.
bool has_only_ordinary_code(const llvm::Function& kernel);

}  // namespace weft
