#pragma once

#include <llvm/IR/Function.h>

namespace weft {

/// True if the value is the built-in library's RSQRT_ESTIMATE of its first operand.
bool is_estimate(const llvm::Value* value);

/// Replaces each estimate that is left with the exact `1 / sqrt(x)`.
void lower_estimates_exactly(llvm::Function& function);

}  // namespace weft
