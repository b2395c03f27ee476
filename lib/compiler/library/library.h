// The built-in library: the bitcode built from kernel/, embedded in the compiler.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace llvm {
class Module;
}

namespace weft {

/// Whether the library for devices of this width defines a function with this mangled name.
bool is_builtin(llvm::StringRef name, unsigned address_bits);

/// Brings in the definitions of the built-ins that the module calls, and of all that those call, with
/// internal linkage. Needs the SPIR triple. Leaves only LLVM intrinsics, __weft_* primitives and
/// __translate_sampler_initializer declared.
void link_builtins(llvm::Module& module);

}  // namespace weft
