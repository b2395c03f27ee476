#pragma once

namespace llvm {
class Module;
}

namespace weft {

/// Drops the functions that no kernel reaches, and makes sure that native code can be made from the rest.
/// Throws a ProgramError that lists each use of something undefined, each call whose type is not its
/// function's, and each recursion.
void finish_executable(llvm::Module& module);

/// LLVM 22 allows no call with a kernel's calling convention. A link makes such calls, and so does Clang 19.
/// They are all inlined, so their convention means nothing.
void call_kernels_as_functions(llvm::Module& module);

}  // namespace weft
