#include "compiler/cpu/isa/workarounds.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/editing.h"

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

/// True if the value reaches a right shift or a division through instructions that the code generator may
/// fold away.
bool is_shifted_right(Instruction& value) {
  SmallSetVector<Instruction*, 16> reached;
  reached.insert(&value);
  for (size_t i = 0; i < reached.size(); ++i) {
    for (User* user : reached[i]->users()) {
      if (match(user, m_Shr(m_Value(), m_Value())) || match(user, m_IDiv(m_Value(), m_Value()))) return true;
      if (isa<BinaryOperator, FreezeInst, SelectInst, ShuffleVectorInst>(user))
        reached.insert(cast<Instruction>(user));
    }
  }
  return false;
}

/// Returns the same integers behind an arithmetic fence, which hides them from the code generator and emits
/// no code.
Value* fenced(IRBuilder<>& builder, Value* integers) {
  auto* type = cast<FixedVectorType>(integers->getType());
  const unsigned words = divideCeil(type->getScalarSizeInBits(), 64);
  Type* padded = type->getWithNewBitWidth(64 * words);
  Type* doubles = FixedVectorType::get(builder.getDoubleTy(), words * type->getNumElements());
  Value* bits = builder.CreateBitCast(builder.CreateZExt(integers, padded), doubles);
  return builder.CreateTrunc(builder.CreateBitCast(builder.CreateArithmeticFence(bits, doubles), padded),
                             type);
}

}  // namespace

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

void fence_shifted_products(Function& function) {
  for (BinaryOperator* product : find_all<BinaryOperator>(function)) {
    Type* type = product->getType();
    if (product->getOpcode() != Instruction::Mul || !type->isVectorTy() ||
        type->getScalarSizeInBits() <= 32 || !is_shifted_right(*product))
      continue;
    IRBuilder<> builder(product);
    replace(*product, fenced(builder, builder.Insert(product->clone())));
  }
}

}  // namespace weft
