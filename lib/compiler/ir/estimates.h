// The primitive behind RSQRT_ESTIMATE in kernel/include/primitives.h: an estimate of 1 / sqrt(x).
//
// Unlike the primitives in primitives.h, it is an ordinary element-wise operation. It is declared once for
// each scalar or vector type, as in `__weft_rsqrt_estimate_float4`.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

bool is_estimate(const llvm::Value* value);

/// Declares the primitive for a scalar or vector of floats or doubles. It is pure and speculatable.
llvm::Function& declare_estimate(llvm::Module& module, llvm::Type* type);

llvm::Value* emit_estimate(llvm::IRBuilderBase& builder, llvm::Value* x);

/// Replaces the attributes that Clang gave the library's estimates with those of declare_estimate.
void redeclare_estimates(llvm::Module& module);

/// Replaces each remaining estimate with the exact `1 / sqrt(x)`.
void lower_estimates_exactly(llvm::Function& function);

}  // namespace weft
