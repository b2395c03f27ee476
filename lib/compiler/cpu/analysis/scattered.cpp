#include "compiler/cpu/analysis/scattered.h"

#include <llvm/IR/Instructions.h>

#include "compiler/ir/address_spaces.h"

namespace weft {

using namespace llvm;

bool is_scattered_scalar(Instruction& instruction, const Divergence& divergence) {
  if (!isa<LoadInst, StoreInst>(instruction) || instruction.isAtomic() || instruction.isVolatile())
    return false;
  const Type* type = getLoadStoreType(&instruction);
  const int64_t bits = type->getScalarSizeInBits();
  if (!(type->isIntegerTy() || type->isFloatingPointTy()) || !is_contained({8, 16, 32, 64}, bits) ||
      !is_contained({global_space, constant_space, local_space}, getLoadStoreAddressSpace(&instruction)))
    return false;
  const Shape shape = divergence.shape(getLoadStorePointerOperand(&instruction));
  return shape.varying ||
         std::abs(shape.stride) > bits / 8 * (isa<LoadInst>(instruction) ? max_load_sparsity : 1);
}

}  // namespace weft
