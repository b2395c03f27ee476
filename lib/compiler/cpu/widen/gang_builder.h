#pragma once

#include <llvm/IR/IRBuilder.h>

#include <map>

#include "compiler/cpu/analysis/gang.h"
#include "compiler/ir/parts.h"

namespace weft {

inline unsigned length(const llvm::Value* vector) {
  return llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements();
}

/// Rounds an integer type up to whole bytes. Vectors of types such as i1 are bit-packed in memory.
llvm::Type* addressable(llvm::Type* element);

/// An IRBuilder for vectors that have one lane for each work-item of a gang. It always appends to its block.
///
/// A *mask* is a vector of i1, or null when all lanes are known to be active. In any other vector, the
/// inactive lanes may be poison.
class GangBuilder : public llvm::IRBuilder<> {
 public:
  GangBuilder(llvm::LLVMContext& context, const Gang& gang) : IRBuilder(context), gang_(gang) {}

  const Gang& gang() const { return gang_; }
  llvm::FixedVectorType* wide(llvm::Type* element) const {
    return llvm::FixedVectorType::get(element, gang_.width());
  }
  llvm::Value* splat(llvm::Value* scalar) { return CreateVectorSplat(gang_.width(), scalar); }

  llvm::Value* as_vector(llvm::Value* mask);
  llvm::Value* mask_and(llvm::Value* mask, llvm::Value* condition);
  llvm::Value* any(llvm::Value* mask) { return CreateOrReduce(mask); }
  llvm::Value* all(llvm::Value* mask) { return CreateAndReduce(mask); }
  /// Returns the mask as an integer with one bit for each lane.
  llvm::Value* bits(llvm::Value* mask);

  /// Gives the inactive lanes the value of an active lane. There must be one.
  llvm::Value* with_safe_lanes(llvm::Value* vector, llvm::Value* mask);

  /// Extracts one of the gang's rows from a vector. Returns null for a null mask.
  llvm::Value* row(llvm::Value* vector, unsigned index);
  /// Concatenates vectors of the same type.
  llvm::Value* concatenate(llvm::ArrayRef<llvm::Value*> vectors);

  /// Emits `condition ? if_true() : if_false()` with branches. Both must return values of the same types.
  Values choose(llvm::Value* condition, llvm::function_ref<Values()> if_true,
                llvm::function_ref<Values()> if_false);

  /// Takes one lane of each input, and returns that lane of each result.
  using LaneBody = llvm::function_ref<Values(llvm::ArrayRef<llvm::Value*>)>;

  /// Emits `body` for each lane in order, without a loop.
  Values for_all_lanes(llvm::ArrayRef<llvm::Value*> inputs, LaneBody body);
  /// Stores the vector, and returns a function that loads one lane. Use it for addresses that may collide: a
  /// series of accesses is several times slower if they are extracted from a register, because the processor
  /// mispredicts their memory dependences.
  std::function<llvm::Value*(unsigned lane)> through_memory(llvm::Value* vector);
  /// Emits a loop that runs `body` for each active lane in order.
  Values for_active_lanes(llvm::Value* mask, llvm::ArrayRef<llvm::Value*> inputs, LaneBody body);
  /// Returns an alloca that holds nothing from one widened instruction to the next, and is reused.
  llvm::Value* temporary(unsigned index, llvm::Type* vector);

 private:
  Gang gang_;
  std::map<std::pair<unsigned, llvm::Type*>, llvm::AllocaInst*> temporaries_;
};

}  // namespace weft
