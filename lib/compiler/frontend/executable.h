#pragma once

namespace llvm {
class Module;
}

namespace weft {

/// Drops the functions that no kernel reaches, and makes sure that native code can be made from the rest.
/// Throws a ProgramError that lists each use of something undefined, each call whose type is not its
/// function's, and each recursion.
void finish_executable(llvm::Module& module);

}  // namespace weft
