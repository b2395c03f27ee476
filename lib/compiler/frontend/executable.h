#pragma once

namespace llvm {
class Module;
}

namespace weft {

/// Deletes the functions that no kernel reaches, and checks that native code can be generated for the rest.
/// Throws a ProgramError that lists every undefined symbol, call with mismatched types, and recursion.
void finish_executable(llvm::Module& module);

/// Gives calls to kernels the ordinary calling convention, as LLVM 22's verifier requires. Linking and Clang
/// 19 both produce such calls. The convention does not matter, since all calls are inlined.
void call_kernels_as_functions(llvm::Module& module);

}  // namespace weft
