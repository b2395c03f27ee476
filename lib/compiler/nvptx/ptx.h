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

/// Applies `each` to scalars, or to the elements of vectors in turn.
llvm::Value* emit_for_elements(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> operands,
                               llvm::function_ref<llvm::Value*(llvm::ArrayRef<llvm::Value*>)> each);

}  // namespace weft
