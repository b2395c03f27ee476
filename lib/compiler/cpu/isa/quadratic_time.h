#pragma once

#include <llvm/IR/Function.h>

namespace weft {

/// Reshapes what would make LLVM's code generator take quadratic time: very long basic blocks, and the
/// comparisons of a large switch. Must run last, since it does not survive cloning.
void avoid_quadratic_time(llvm::Function& function);

}  // namespace weft
