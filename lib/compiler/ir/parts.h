// A short vector, struct or array is widened as its *parts*: the scalars in it, in order.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

using Values = llvm::SmallVector<llvm::Value*, 4>;

llvm::SmallVector<llvm::Type*, 4> part_types(llvm::Type* type);

Values take_apart(llvm::IRBuilderBase& builder, llvm::Value* value);

/// Builds a value of `type` from the first elements of `parts`, and removes those from `parts`.
llvm::Value* put_together(llvm::IRBuilderBase& builder, llvm::Type* type,
                          llvm::ArrayRef<llvm::Value*>& parts);

}  // namespace weft
