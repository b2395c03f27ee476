#pragma once

#include <llvm/Pass.h>

namespace weft {

/// Returns a machine pass that repairs a miscompilation by LLVM 22 on x86-64. It must run right after
/// instruction selection.
///
/// A 32-bit instruction clears the upper half of its register, so the selector emits nothing for the zero
/// extension of an `and`. If it then removes the `and` as redundant, nothing clears the upper half. The pass
/// inserts a 32-bit move wherever such an extension reads a copy or a phi.
llvm::Pass* create_x86_zero_extension_repair();

}  // namespace weft
