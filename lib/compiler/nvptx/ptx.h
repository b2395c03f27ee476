// PTX's instructions as inline assembly. LLVM's intrinsics for them change from release to release.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

/// An instruction whose result depends on its operands alone, such as "rcp.approx.f32".
llvm::Value* emit_pure_ptx(llvm::IRBuilderBase& builder, llvm::StringRef instruction,
                           llvm::ArrayRef<llvm::Value*> operands);

/// One that must stay where it is, because it involves other threads. With a void result it orders memory
/// too.
llvm::Value* emit_ordered_ptx(llvm::IRBuilderBase& builder, llvm::StringRef instruction, llvm::Type* result,
                              llvm::ArrayRef<llvm::Value*> operands = {});

}  // namespace weft
