#pragma once

#include <llvm/IR/Module.h>

namespace weft {

/// Replaces the maths intrinsics that a back end would turn into C library calls with calls to OpenCL's
/// built-ins. Clang emits them for `__builtin_sinf` and the like. Must run before link_builtins.
void lower_maths_intrinsics(llvm::Module& module);

/// True if lower_maths_intrinsics replaces calls to this function.
bool is_maths_intrinsic(const llvm::Function& function);

}  // namespace weft
