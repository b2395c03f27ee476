// The built-in library: the bitcode built from kernel/, embedded in the compiler.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <vector>

namespace llvm {
class Function;
class FunctionType;
class Module;
}  // namespace llvm

namespace weft {

/// Whether the library defines a function of this name.
bool is_builtin(const llvm::Function& function);

/// The library's symbols for a module of this address width.
std::vector<llvm::StringRef> builtins_starting_with(const llvm::Module& module, llvm::StringRef prefix);

/// Declares one of the library's functions. One of the program's own that has the name is renamed.
llvm::Function& declare_builtin(llvm::Module& module, llvm::StringRef symbol, llvm::FunctionType& type);

/// Brings in the definitions of the built-ins that the module calls, and of all that those call, with
/// internal linkage. Needs the SPIR triple. Leaves only LLVM intrinsics, __weft_* primitives and
/// __translate_sampler_initializer declared.
void link_builtins(llvm::Module& module);

}  // namespace weft
