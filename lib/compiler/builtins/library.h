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

/// Returns all the symbols that the library defines, for the module's address width.
std::vector<llvm::StringRef> builtin_symbols(const llvm::Module& module);

/// Returns the symbols of all the overloads of a built-in.
std::vector<llvm::StringRef> overloads_of(const llvm::Module& module, llvm::StringRef name);

/// Declares one of the library's functions. One of the program's own that has the name is renamed.
llvm::Function& declare_builtin(llvm::Module& module, llvm::StringRef symbol, llvm::FunctionType& type);

/// Brings in the definitions of the built-ins that the module calls, and of all that those call, with
/// internal linkage. Needs the SPIR triple. Leaves only LLVM intrinsics, __weft_* primitives and
/// __translate_sampler_initializer declared.
void link_builtins(llvm::Module& module);

}  // namespace weft
