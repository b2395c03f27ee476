// Helpers for lowering operations to the instructions of a GPU.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

/// Applies `each` to scalar operands, or to each element of vector operands in turn.
llvm::Value* emit_for_elements(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> operands,
                               llvm::function_ref<llvm::Value*(llvm::ArrayRef<llvm::Value*>)> each);

/// Answers a `group_id` query from the hardware's 32-bit group id, which `hardware_id` emits.
///
/// The runtime splits a launch that is too large for the hardware, or that has groups of several sizes, into
/// boxes. The hardware numbers each box's groups from zero, so this adds the id of the box's first group.
llvm::Value* emit_group_id(llvm::IRBuilderBase& builder, const llvm::CallInst& query,
                           llvm::function_ref<llvm::Value*()> hardware_id);

}  // namespace weft
