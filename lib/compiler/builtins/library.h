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

/// True if the library defines a function of this name.
bool is_builtin(const llvm::Function& function);

/// Returns all the symbols that the library defines, for the module's address width.
std::vector<llvm::StringRef> builtin_symbols(const llvm::Module& module);

/// Returns the symbols of all the overloads of a built-in.
std::vector<llvm::StringRef> overloads_of(const llvm::Module& module, llvm::StringRef name);

/// Declares one of the library's functions. If the program defines the same symbol, its definition is
/// renamed.
llvm::Function& declare_builtin(llvm::Module& module, llvm::StringRef symbol, llvm::FunctionType& type);

/// Links in every built-in that the module calls, directly or not, with internal linkage. Needs the SPIR
/// triple. Afterwards, the only declarations are LLVM intrinsics, __weft_* primitives and
/// __translate_sampler_initializer.
void link_builtins(llvm::Module& module);

}  // namespace weft
