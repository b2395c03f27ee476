#include "compiler/targets/workarounds.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/passes/editing.h"

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

struct Difference {
  Value* x = nullptr;
  Value* y = nullptr;
  bool is_signed = false;
};

std::optional<Difference> as_difference(Instruction& instruction) {
  Value* x = nullptr;
  Value* y = nullptr;
  if (match(&instruction, m_Sub(m_UMax(m_Value(x), m_Value(y)), m_c_UMin(m_Deferred(x), m_Deferred(y)))))
    return {{x, y, false}};
  if (match(&instruction, m_Sub(m_SMax(m_Value(x), m_Value(y)), m_c_SMin(m_Deferred(x), m_Deferred(y)))))
    return {{x, y, true}};
  if (!match(&instruction,
             m_Select(m_Value(), m_Sub(m_Value(x), m_Value(y)), m_Sub(m_Deferred(y), m_Deferred(x)))))
    return std::nullopt;
  const auto* test = dyn_cast<ICmpInst>(instruction.getOperand(0));
  if (!test) return std::nullopt;
  const auto is_above = [](CmpInst::Predicate order) {
    return ICmpInst::isGT(order) || ICmpInst::isGE(order);
  };
  if ((test->getOperand(0) == x && test->getOperand(1) == y && is_above(test->getPredicate())) ||
      (test->getOperand(0) == y && test->getOperand(1) == x && is_above(test->getSwappedPredicate())))
    return {{x, y, test->isSigned()}};
  return std::nullopt;
}

void lower_absolute_differences(Function& function) {
  for (Instruction* instruction : find_all<Instruction>(function)) {
    std::optional<Difference> found = as_difference(*instruction);
    if (!found) continue;
    IRBuilder<> builder(instruction);
    auto& [x, y, is_signed] = *found;
    if (is_signed) {
      Constant* sign =
          ConstantInt::get(x->getType(), APInt::getSignMask(x->getType()->getScalarSizeInBits()));
      x = builder.CreateXor(x, sign);
      y = builder.CreateXor(y, sign);
    }
    Value* above = builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, x, y);
    replace(*instruction, builder.CreateOr(above, builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, y, x)));
  }
}

void narrow_small_products(Function& function) {
  for (BinaryOperator* product : find_all<BinaryOperator>(function)) {
    Type* type = product->getType();
    if (product->getOpcode() != Instruction::Mul || !type->isVectorTy() ||
        type->getScalarSizeInBits() != 64 || ComputeNumSignBits(product, function.getDataLayout()) <= 32)
      continue;
    IRBuilder<> builder(product);
    Value* x = builder.CreateTrunc(product->getOperand(0), type->getWithNewBitWidth(32));
    Value* y = builder.CreateTrunc(product->getOperand(1), x->getType());
    replace(*product, builder.CreateSExt(builder.CreateMul(x, y), type));
  }
}

}  // namespace

void avoid_back_end_faults(Function& function) {
  lower_absolute_differences(function);
  narrow_small_products(function);
}

}  // namespace weft
