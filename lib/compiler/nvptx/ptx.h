// Emits PTX instructions as inline assembly, because LLVM's intrinsics for them change between releases.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

/// Emits an instruction whose result depends only on its operands, such as "rcp.approx.f32".
llvm::Value* emit_pure_ptx(llvm::IRBuilderBase& builder, llvm::StringRef instruction,
                           llvm::ArrayRef<llvm::Value*> operands);

/// Emits an instruction that involves other threads, and so must not be moved. One without a result is also a
/// compiler barrier for memory accesses.
llvm::Value* emit_ordered_ptx(llvm::IRBuilderBase& builder, llvm::StringRef instruction, llvm::Type* result,
                              llvm::ArrayRef<llvm::Value*> operands = {});

}  // namespace weft
