#pragma once

#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/IR/IRBuilder.h>

namespace weft {

/// Emits the code that computes each value's shadow, which protocol/checks.h defines.
///
/// A shadow's type has integers of whole bytes in place of the value's scalars. Moves, casts, masks and
/// shifts keep track of each byte. Any other result is uninitialised wherever one of its operands is. That
/// can miss a carry, but raises no false alarm.
class Shadows {
 public:
  using Builder = llvm::IRBuilder<llvm::InstSimplifyFolder>;

  explicit Shadows(const llvm::DataLayout& layout) : layout_(layout) {}

  llvm::Type* type_for(llvm::Type* type) const;
  /// Constants, arguments and values without a shadow so far are initialised.
  llvm::Value* of(llvm::Value* value) const;
  void set(llvm::Value& value, llvm::Value* shadow) { shadows_[&value] = shadow; }

  /// Computes the shadow of an instruction that reads no memory. Its operands must have theirs, unless it is
  /// a phi.
  void propagate(llvm::Instruction& instruction);
  /// Completes the phis' shadows.
  void finish();

  /// Returns one byte: an origin in the shadow, or zero.
  llvm::Value* origin_in(Builder& builder, llvm::Value* shadow) const;
  /// Returns a shadow for a value of this type, with `origin` in every byte.
  llvm::Value* spread(Builder& builder, llvm::Value* origin, llvm::Type* type) const;

 private:
  llvm::Value* compute(Builder& builder, llvm::Instruction& instruction) const;
  llvm::Value* of_arithmetic(Builder& builder, llvm::BinaryOperator& operation) const;
  llvm::Value* of_any(Builder& builder, llvm::Instruction& instruction) const;

  const llvm::DataLayout& layout_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> shadows_;
  llvm::SmallVector<llvm::PHINode*> phis_;
};

}  // namespace weft
