// A short vector, struct or array is widened as its *parts*: the scalars that it holds, in order.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

using Values = llvm::SmallVector<llvm::Value*, 4>;

llvm::SmallVector<llvm::Type*, 4> part_types(llvm::Type* type);

Values take_apart(llvm::IRBuilderBase& builder, llvm::Value* value);

/// Makes a value of `type` from the first of `parts`, and drops those.
llvm::Value* put_together(llvm::IRBuilderBase& builder, llvm::Type* type,
                          llvm::ArrayRef<llvm::Value*>& parts);

}  // namespace weft
