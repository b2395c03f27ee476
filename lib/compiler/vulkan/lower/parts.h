// Values as lists of the scalars that SPIR-V has.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/IR/IRBuilder.h>

namespace weft::vulkan {

/// A value's *parts* are its scalars in order. An integer of over 64 bits has a part for each 64, lowest
/// first.
using Parts = llvm::SmallVector<llvm::Value*, 4>;
using PartsView = llvm::ArrayRef<llvm::Value*>;
using FoldingBuilder = llvm::IRBuilder<llvm::InstSimplifyFolder>;

/// Replaces constant expressions with instructions.
void expand_constant_expressions(llvm::Function& function);

/// A FoldingBuilder would draw conclusions from a phi that lacks its values. So a pass emits a stand-in,
/// about which nothing is known, and makes the phi once it has them all.
class NewPhis {
 public:
  /// Returns the stand-in for a new phi beside `original`.
  llvm::Value* add(llvm::PHINode& original, llvm::Type* type);
  /// `incoming(old, i)` gives the value for the original's `i`th new phi, where the original has `old`.
  void finish(llvm::function_ref<llvm::Value*(llvm::Value* old, size_t i)> incoming);

 private:
  llvm::MapVector<llvm::PHINode*, llvm::SmallVector<llvm::Instruction*, 4>> stand_ins_;
};

inline bool is_wide(const llvm::Type* type) {
  return type->isIntOrIntVectorTy() && type->getScalarSizeInBits() > 64;
}

llvm::SmallVector<llvm::Type*, 4> part_types(llvm::Type* type);

/// Joins the bits of `parts`, with zeros before and after them. Returns the parts of the value of `type` that
/// starts `offset` bits into them.
Parts reinterpret(FoldingBuilder& builder, PartsView parts, int64_t offset, llvm::Type* type);

/// Emits one element of a binary operation, comparison or cast whose operands or result are wide. Throws
/// ProgramError for what expand_wide_arithmetic is for.
Parts emit_wide(FoldingBuilder& builder, const llvm::Instruction& operation, PartsView x, PartsView y);

}  // namespace weft::vulkan
