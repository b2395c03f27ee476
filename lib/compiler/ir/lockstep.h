// Recognises code that was written for GPUs which run neighbouring work-items in lock-step.
#pragma once

#include <llvm/IR/Function.h>

namespace weft {

/// True for a plain load or store that may be of local memory.
bool may_access_local(const llvm::Instruction& access);
bool is_volatile_local_access(const llvm::Instruction& access);
bool is_local_fence(const llvm::Instruction& fence);

/// True if work-items may pass data through local memory without a barrier: by volatile accesses, or across a
/// fence.
///
///     if (t < 32) { s[t] += s[t + 32]; s[t] += s[t + 16]; ... }
bool relies_on_lockstep(llvm::Function& item);

}  // namespace weft
