#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/cpu/widen/gang_builder.h"
#include "compiler/cpu/widen/passes.h"
#include "compiler/ir/editing.h"

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

bool is_mask(const Value* value) {
  return value->getType()->isVectorTy() && value->getType()->isIntOrIntVectorTy(1);
}
Type* promoted_type(const Value* mask) { return mask->getType()->getWithNewBitWidth(32); }

class Promotion {
 public:
  Promotion(Function& function, const VectorUnit& unit)
      : function_(function), register_lanes_(unit.bits / 32) {}

  void run() {
    SmallVector<Instruction*> masks;
    for (BasicBlock* block : ReversePostOrderTraversal(&function_))
      for (Instruction& instruction : *block)
        if (is_mask(&instruction)) masks.push_back(&instruction);
    for (Instruction* mask : masks) {
      Value* value = promote(*mask);
      promoted_[mask] = value;
    }
    for (Instruction* mask : masks)
      if (auto* phi = dyn_cast<PHINode>(mask))
        for (auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
          cast<PHINode>(promoted_[phi])->addIncoming(get(value), block);
    for (Instruction* mask : masks)
      for (Use& use : make_early_inc_range(mask->uses())) redirect(use);

    for (Instruction* mask : reverse(masks))
      if (is_logic(*mask)) replace(*mask, PoisonValue::get(mask->getType()));
    for (Instruction* mask : reverse(masks)) leftovers_.emplace_back(promoted_[mask]);
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(leftovers_);
  }

 private:
  /// True if the instruction computes a mask from other masks.
  static bool is_logic(const Instruction& instruction) {
    if (!is_mask(&instruction)) return false;
    return instruction.isBitwiseLogicOp() ||
           isa<PHINode, SelectInst, ShuffleVectorInst, FreezeInst>(instruction);
  }

  Value* get(Value* mask) {
    if (auto* constant = dyn_cast<Constant>(mask))
      return IRBuilder<>(mask->getContext()).CreateSExt(constant, promoted_type(mask));
    return promoted_.lookup(mask);
  }

  Value* promote(Instruction& mask) {
    if (!is_logic(mask)) return IRBuilder<>(mask.getNextNode()).CreateSExt(&mask, promoted_type(&mask));
    IRBuilder<> builder(&mask);
    if (isa<PHINode>(mask)) return builder.CreatePHI(promoted_type(&mask), mask.getNumOperands());
    if (isa<FreezeInst>(mask)) return builder.CreateFreeze(get(mask.getOperand(0)));
    if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(&mask))
      return builder.CreateShuffleVector(get(mask.getOperand(0)), get(mask.getOperand(1)),
                                         shuffle->getShuffleMask());
    if (mask.isBitwiseLogicOp())
      return builder.CreateBinOp(cast<BinaryOperator>(mask).getOpcode(), get(mask.getOperand(0)),
                                 get(mask.getOperand(1)));

    Value* condition = mask.getOperand(0);
    Value* if_true = get(mask.getOperand(1));
    Value* if_false = get(mask.getOperand(2));
    if (!is_mask(condition)) return builder.CreateSelect(condition, if_true, if_false);
    // Freeze the other operand: unlike a select, `and` and `or` propagate poison from lanes that the
    // condition excludes.
    if (match(if_false, m_Zero())) return builder.CreateAnd(get(condition), builder.CreateFreeze(if_true));
    if (match(if_true, m_AllOnes())) return builder.CreateOr(get(condition), builder.CreateFreeze(if_false));
    return builder.CreateSelect(builder.CreateIsNeg(get(condition)), if_true, if_false);
  }

  /// Rewrites a test of whether any or all lanes are set, so that it first reduces the mask to one register.
  void fold_test(ICmpInst& test, Value* mask) {
    IRBuilder<> builder(&test);
    const bool tests_none = match(test.getOperand(1), m_Zero());
    while (length(mask) > register_lanes_ && length(mask) % 2 == 0) {
      const unsigned half = length(mask) / 2;
      Value* low = builder.CreateShuffleVector(mask, createSequentialMask(0, half, 0));
      Value* high = builder.CreateShuffleVector(mask, createSequentialMask(half, half, 0));
      mask = tests_none ? builder.CreateOr(low, high) : builder.CreateAnd(low, high);
    }
    IntegerType* bits = builder.getIntNTy(length(mask));
    test.setOperand(0, builder.CreateBitCast(builder.CreateIsNeg(mask), bits));
    test.setOperand(1, tests_none ? Constant::getNullValue(bits) : Constant::getAllOnesValue(bits));
  }

  void redirect(Use& use) {
    auto* user = cast<Instruction>(use.getUser());
    Value* promoted = get(use);
    if (user == promoted || is_logic(*user)) return;
    if (isa<BitCastInst>(user) && user->getType()->isIntegerTy()) {
      for (User* reader : make_early_inc_range(user->users())) {
        auto* test = dyn_cast<ICmpInst>(reader);
        if (test && test->isEquality() && match(test->getOperand(1), m_CombineOr(m_Zero(), m_AllOnes())))
          fold_test(*test, promoted);
      }
      leftovers_.emplace_back(user);
    }
    // Within its own block, a comparison's result can be used directly. Only masks that cross blocks get
    // packed.
    const auto* source = cast<Instruction>(use.get());
    if (!is_logic(*source) && source->getParent() == user->getParent()) return;
    use = IRBuilder<>(user).CreateIsNeg(promoted);
  }

  Function& function_;
  unsigned register_lanes_;
  DenseMap<const Value*, Value*> promoted_;
  SmallVector<WeakTrackingVH> leftovers_;
};

void splat_through_integers(Function& function) {
  for (ShuffleVectorInst* shuffle : find_all<ShuffleVectorInst>(function)) {
    Value* condition = is_mask(shuffle) ? getSplatValue(shuffle) : nullptr;
    if (!condition || length(shuffle) < 8) continue;
    IRBuilder<> builder(shuffle);
    Value* bits = builder.CreateSExt(builder.CreateFreeze(condition), builder.getIntNTy(length(shuffle)));
    replace(*shuffle, builder.CreateBitCast(bits, shuffle->getType()));
  }
}

}  // namespace

void promote_masks(Function& function, const VectorUnit& unit) {
  removeUnreachableBlocks(function);
  unit.mask_registers ? splat_through_integers(function) : Promotion(function, unit).run();
}

}  // namespace weft
