#include "compiler/cpu/plan/passes.h"
#include "compiler/ir/editing.h"

namespace weft {

using namespace llvm;

namespace {

/// Returns the operand as a product that may be fused into `sum`, or null.
Instruction* fusable_product(const Instruction& sum, unsigned operand) {
  auto* product = dyn_cast<Instruction>(sum.getOperand(operand));
  return product && product->getOpcode() == Instruction::FMul && product->hasAllowContract() &&
                 product->hasOneUse()
             ? product
             : nullptr;
}

void fuse(BinaryOperator& sum) {
  const unsigned side = fusable_product(sum, 0) ? 0 : 1;
  Instruction* product = fusable_product(sum, side);
  if (!product) return;
  IRBuilder<> builder(&sum);
  std::array operands{product->getOperand(0), product->getOperand(1), sum.getOperand(1 - side)};
  if (sum.getOpcode() == Instruction::FSub) {
    Value*& negated = operands[side == 0 ? 2 : 0];
    negated = builder.CreateFNeg(negated);
  }
  replace(sum, builder.CreateIntrinsic(Intrinsic::fmuladd, sum.getType(), operands));
  product->eraseFromParent();
}

}  // namespace

void fix_float_semantics(Function& item) {
  SmallVector<BinaryOperator*> sums = find_all<BinaryOperator>(item);
  erase_if(sums, [](const BinaryOperator* sum) {
    return !is_contained({Instruction::FAdd, Instruction::FSub}, sum->getOpcode()) ||
           !sum->hasAllowContract();
  });
  for (BinaryOperator* sum : sums) fuse(*sum);

  // Without NaNs and infinities there is still one right result, so those two flags can stay.
  FastMathFlags kept;
  kept.setNoNaNs();
  kept.setNoInfs();
  for (Instruction& operation : instructions(item)) {
    if (!isa<FPMathOperator>(operation)) continue;
    FastMathFlags flags = operation.getFastMathFlags();
    flags &= kept;
    operation.copyFastMathFlags(flags);
  }
  for (const char* attribute :
       {"unsafe-fp-math", "approx-func-fp-math", "no-signed-zeros-fp-math", "less-precise-fpmad"})
    item.removeFnAttr(attribute);
}

}  // namespace weft
