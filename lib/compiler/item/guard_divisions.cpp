#include <llvm/Analysis/ValueTracking.h>

#include "compiler/ir/editing.h"
#include "compiler/item/passes.h"

namespace weft {

using namespace llvm;

namespace {

void guard(BinaryOperator& division) {
  IRBuilder<> builder(&division);
  Type* type = division.getType();
  // Unused elements of a vector may be poison, which is undefined behaviour in a divisor.
  Value* divisor = builder.CreateFreeze(division.getOperand(1));
  Value* traps = builder.CreateIsNull(divisor);
  if (division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem) {
    Value* by_minus_one = builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(type));
    Value* dividend = division.getOperand(0);
    traps = builder.CreateOr(traps, by_minus_one);
    division.setOperand(0, builder.CreateSelect(by_minus_one, builder.CreateNeg(dividend), dividend));
  }
  division.setOperand(1, builder.CreateSelect(traps, ConstantInt::get(type, 1), divisor));
}

}  // namespace

void guard_divisions(Function& function) {
  for (BinaryOperator* operation : find_all<BinaryOperator>(function))
    if (operation->isIntDivRem() && !isSafeToSpeculativelyExecute(operation)) guard(*operation);
}

}  // namespace weft
