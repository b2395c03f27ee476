#include "compiler/cpu/isa/neon.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/editing.h"

namespace weft {

using namespace llvm;

namespace {

bool holds_halves(const Value* value) { return value->getType()->getScalarType()->isHalfTy(); }

Type* as_integers(Type* halves) { return halves->getWithNewType(Type::getInt16Ty(halves->getContext())); }

void retype(Instruction& move) {
  for (Use& use : move.operands()) {
    if (!holds_halves(use)) continue;
    auto* phi = dyn_cast<PHINode>(&move);
    // If a predecessor appears twice in a phi, both entries must have the same value.
    const int first = phi ? phi->getBasicBlockIndex(phi->getIncomingBlock(use)) : -1;
    IRBuilder<> builder(phi ? phi->getIncomingBlock(use)->getTerminator() : &move);
    use = phi && first != static_cast<int>(use.getOperandNo())
              ? phi->getIncomingValue(first)
              : builder.CreateBitCast(use, as_integers(use->getType()));
  }
  if (!holds_halves(&move)) return;
  Type* halves = move.getType();
  auto* back =
      new BitCastInst(PoisonValue::get(as_integers(halves)), halves, "", *move.getInsertionPointAfterDef());
  move.replaceAllUsesWith(back);
  move.mutateType(as_integers(halves));
  back->setOperand(0, &move);
}

/// An intrinsic's declaration depends on the types, so the call is replaced.
void retype_masked_access(IntrinsicInst& access) {
  if (none_of(access.args(), [](const Use& use) { return holds_halves(use); })) return;
  IRBuilder<> builder(&access);
  SmallVector<Value*> arguments;
  for (Value* argument : access.args())
    arguments.push_back(holds_halves(argument)
                            ? builder.CreateBitCast(argument, as_integers(argument->getType()))
                            : argument);
  Type* result = access.getType();
  CallInst* call = builder.CreateIntrinsic(holds_halves(&access) ? as_integers(result) : result,
                                           access.getIntrinsicID(), arguments);
  for (unsigned index = 0; index < arguments.size(); ++index)
    if (const Attribute alignment = access.getParamAttr(index, Attribute::Alignment); alignment.isValid())
      call->addParamAttr(index, alignment);
  if (holds_halves(&access)) access.replaceAllUsesWith(builder.CreateBitCast(call, result));
  access.eraseFromParent();
}

}  // namespace

void move_halves_as_integers(Function& function) {
  for (IntrinsicInst* call : find_all<IntrinsicInst>(function))
    if (is_contained({Intrinsic::masked_load, Intrinsic::masked_store, Intrinsic::masked_gather,
                      Intrinsic::masked_scatter},
                     call->getIntrinsicID()))
      retype_masked_access(*call);
  for (Instruction* move : find_all<Instruction>(function))
    if (isa<LoadInst, StoreInst, PHINode, SelectInst, FreezeInst, ExtractElementInst, InsertElementInst,
            ShuffleVectorInst>(move))
      retype(*move);
  for (BitCastInst* cast : find_all<BitCastInst>(function))
    while (auto* earlier = dyn_cast<BitCastInst>(cast->getOperand(0)))
      cast->setOperand(0, earlier->getOperand(0));
}

void lower_extremes_for_armv7(Function& function) {
  for (IntrinsicInst* call : find_all<IntrinsicInst>(function)) {
    const Intrinsic::ID id = call->getIntrinsicID();
    if (id != Intrinsic::minnum && id != Intrinsic::maxnum) continue;
    if (!call->getType()->isVectorTy() || !call->getType()->getScalarType()->isFloatTy()) continue;
    IRBuilder<> builder(call);
    const auto unless_nan = [&](unsigned index) {
      Value* x = call->getArgOperand(index);
      return builder.CreateSelect(builder.CreateFCmpOEQ(x, x), x, call->getArgOperand(1 - index));
    };
    Value* first = unless_nan(0);
    Value* second = unless_nan(1);
    replace(*call, id == Intrinsic::minnum ? builder.CreateMinimum(first, second)
                                           : builder.CreateMaximum(first, second));
  }
}

}  // namespace weft
