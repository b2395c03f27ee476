// A *subroutine* is a function that stays a call, so that it is compiled only once. It takes and returns only
// numbers, calls no primitive, and accesses no memory but its own allocas and constants. item/inliner.h
// makes them.
#pragma once

#include <llvm/IR/Module.h>

#include "compiler/ir/editing.h"

namespace weft {

inline constexpr llvm::StringLiteral subroutine_attribute = "weft-subroutine";

/// Returns the subroutine that the instruction calls, or null.
inline llvm::Function* called_subroutine(const llvm::Instruction& instruction) {
  llvm::Function* callee = defined_callee(instruction);
  return callee != nullptr && callee->hasFnAttribute(subroutine_attribute) ? callee : nullptr;
}

inline llvm::SmallVector<llvm::Function*> subroutines_in(llvm::Module& module) {
  llvm::SmallVector<llvm::Function*> found;
  for (llvm::Function& function : module)
    if (function.hasFnAttribute(subroutine_attribute)) found.push_back(&function);
  return found;
}

}  // namespace weft
