#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/cpu/widen/access.h"
#include "compiler/ir/address_spaces.h"

namespace weft {

using namespace llvm;

namespace {

/// The reduction that combines several lanes' operands into one atomic update.
struct Combination {
  Intrinsic::ID reduction;
  APInt identity;
};

std::optional<Combination> combination_of(const AtomicRMWInst& update) {
  if (!update.getType()->isIntegerTy()) return std::nullopt;
  const unsigned bits = update.getType()->getIntegerBitWidth();
  switch (update.getOperation()) {
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Sub: return {{Intrinsic::vector_reduce_add, APInt::getZero(bits)}};
    case AtomicRMWInst::And: return {{Intrinsic::vector_reduce_and, APInt::getAllOnes(bits)}};
    case AtomicRMWInst::Or: return {{Intrinsic::vector_reduce_or, APInt::getZero(bits)}};
    case AtomicRMWInst::Xor: return {{Intrinsic::vector_reduce_xor, APInt::getZero(bits)}};
    case AtomicRMWInst::Max: return {{Intrinsic::vector_reduce_smax, APInt::getSignedMinValue(bits)}};
    case AtomicRMWInst::Min: return {{Intrinsic::vector_reduce_smin, APInt::getSignedMaxValue(bits)}};
    case AtomicRMWInst::UMax: return {{Intrinsic::vector_reduce_umax, APInt::getZero(bits)}};
    case AtomicRMWInst::UMin: return {{Intrinsic::vector_reduce_umin, APInt::getAllOnes(bits)}};
    default: return std::nullopt;
  }
}

}  // namespace

// If all lanes update the same address, the gang makes a single combined update. Each lane still gets the
// value that it would have read if the lanes had run in order.
Values widen_update(Widening& widening, AtomicRMWInst& update) {
  const std::optional<Combination> combination = combination_of(update);
  if (!combination || !widening.shape(update.getPointerOperand()).uniform()) {
    // Updates of local memory later become plain loads and stores, so a loop over the lanes would dominate
    // their cost.
    if (widening.mask || update.getPointerAddressSpace() != local_space)
      return widen_lane_by_lane(widening, update);
    widening.remarks.add(update, "scalar: an atomic operation runs for one work-item at a time");
    return update_all_lanes(widening, update);
  }

  GangBuilder& builder = widening.builder;
  Value* operands = widening.vector(update.getValOperand());
  if (widening.mask)
    operands = builder.CreateSelect(widening.mask, operands,
                                    ConstantInt::get(operands->getType(), combination->identity));
  Instruction* combined = update.clone();
  combined->setOperand(0, widening.base(update.getPointerOperand()));
  combined->setOperand(1, builder.CreateUnaryIntrinsic(combination->reduction, operands));
  Value* seen = builder.Insert(combined);
  if (update.use_empty()) return {};
  return builder.for_all_lanes(operands, [&](ArrayRef<Value*> operand) {
    return Values{
        std::exchange(seen, buildAtomicRMWValue(update.getOperation(), builder, seen, operand.front()))};
  });
}

}  // namespace weft
