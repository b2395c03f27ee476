#pragma once

#include <llvm/IR/IRBuilder.h>

#include <map>

#include "compiler/cpu/analysis/gang.h"
#include "compiler/ir/parts.h"

namespace weft {

inline unsigned length(const llvm::Value* vector) {
  return llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements();
}

/// Emits code on vectors with a lane for each work-item of a gang. It always appends to its block.
///
/// A *mask* is a vector of i1, or null when all lanes are known to be active. Inactive lanes of any other
/// vector may be poison.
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
  /// An integer with a bit for each lane.
  llvm::Value* bits(llvm::Value* mask);

  /// One row of a vector, or null for null.
  llvm::Value* row(llvm::Value* vector, unsigned index);
  /// The vectors, which have one type, end to end.
  llvm::Value* concatenate(llvm::ArrayRef<llvm::Value*> vectors);

  /// Emits `condition ? if_true() : if_false()` with branches. Both must return values of the same types.
  Values choose(llvm::Value* condition, llvm::function_ref<Values()> if_true,
                llvm::function_ref<Values()> if_false);

  /// Given one lane of each input, returns that lane of each result.
  using LaneBody = llvm::function_ref<Values(llvm::ArrayRef<llvm::Value*>)>;

  /// Runs `body` for each lane in order, as straight code.
  Values for_all_lanes(llvm::ArrayRef<llvm::Value*> inputs, LaneBody body);
  /// Stores the vector, and returns a way to load its lanes. Accesses in a row run several times slower when
  /// their addresses come out of a register, since the core then guesses wrong which of them collide.
  std::function<llvm::Value*(unsigned lane)> through_memory(llvm::Value* vector);
  /// Runs `body` for each active lane in order, as a loop.
  Values for_active_lanes(llvm::Value* mask, llvm::ArrayRef<llvm::Value*> inputs, LaneBody body);

 private:
  /// Memory for one vector, which lasts only for one use of through_memory or for_active_lanes.
  llvm::Value* temporary(unsigned index, llvm::Type* vector);

  Gang gang_;
  std::map<std::pair<unsigned, llvm::Type*>, llvm::AllocaInst*> temporaries_;
};

}  // namespace weft
