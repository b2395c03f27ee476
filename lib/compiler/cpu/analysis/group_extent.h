#pragma once

#include "compiler/cpu/analysis/gang.h"
#include "compiler/ir/primitives.h"

namespace weft {

inline llvm::Value* emit_local_size(llvm::IRBuilderBase& builder, const Tiling& tiling, unsigned dimension) {
  if (tiling.local_size[dimension] == 0) return emit_query(builder, Primitive::local_size, dimension);
  return llvm::ConstantInt::get(size_type(builder), tiling.local_size[dimension]);
}

/// Emits the number of work-items that the gangs must cover in one dimension.
inline llvm::Value* emit_extent(llvm::IRBuilderBase& builder, const Tiling& tiling, unsigned dimension) {
  if (!tiling.flat) return emit_local_size(builder, tiling, dimension);
  llvm::Value* extent = llvm::ConstantInt::get(size_type(builder), 1);
  for (unsigned folded = 0; dimension == 0 && folded < 3; ++folded)
    extent = builder.CreateNUWMul(extent, emit_local_size(builder, tiling, folded));
  return extent;
}

}  // namespace weft
