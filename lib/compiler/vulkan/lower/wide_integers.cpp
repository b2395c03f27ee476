#include <llvm/Transforms/Utils/IntegerDivision.h>

#include "compiler/ir/editing.h"
#include "compiler/simt/emit.h"
#include "compiler/vulkan/lower/parts.h"
#include "compiler/vulkan/lower/passes.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

bool is_long_long(const Type* type) { return is_wide(type) && type->getScalarSizeInBits() <= 128; }

Value* negated_if(IRBuilderBase& builder, Value* condition, Value* x) {
  return builder.CreateSelect(
      condition, x->getType()->isFPOrFPVectorTy() ? builder.CreateFNeg(x) : builder.CreateNeg(x), x);
}

/// Converts the 64 highest significant bits, with the last set if any below them are, and then scales.
Value* to_floating(IRBuilderBase& builder, Value* x, Type* type, bool is_signed) {
  Type* wide = x->getType();
  Value* is_negative = is_signed ? builder.CreateIsNeg(x) : builder.getFalse();
  x = negated_if(builder, is_negative, x);
  Value* zeros = builder.CreateBinaryIntrinsic(Intrinsic::ctlz, x, builder.getFalse());
  Value* dropped = builder.CreateBinaryIntrinsic(
      Intrinsic::usub_sat, ConstantInt::get(wide, wide->getScalarSizeInBits() - 64), zeros);
  Value* kept = builder.CreateLShr(x, dropped);
  kept = builder.CreateOr(
      kept, builder.CreateZExt(builder.CreateICmpNE(builder.CreateShl(kept, dropped), x), wide));
  Type* bits = type->getWithNewType(builder.getIntNTy(type->getScalarSizeInBits()));
  Value* scale = builder.CreateAdd(
      builder.CreateBitCast(ConstantFP::get(type, 1), bits),
      builder.CreateShl(builder.CreateTrunc(dropped, bits), type->getFPMantissaWidth() - 1));
  Value* rounded = builder.CreateUIToFP(builder.CreateTrunc(kept, wide->getWithNewBitWidth(64)), type);
  return negated_if(builder, is_negative, builder.CreateFMul(rounded, builder.CreateBitCast(scale, type)));
}

/// Both halves are exact.
Value* to_integer(IRBuilderBase& builder, Value* x, Type* wide) {
  Type* type = x->getType();
  Type* half = wide->getWithNewBitWidth(64);
  Value* magnitude = builder.CreateUnaryIntrinsic(Intrinsic::fabs, x);
  Value* high = builder.CreateFPToUI(builder.CreateFMul(magnitude, ConstantFP::get(type, 0x1p-64)), half);
  Value* taken = builder.CreateFMul(builder.CreateUIToFP(high, type), ConstantFP::get(type, 0x1p64));
  Value* low = builder.CreateFPToUI(builder.CreateFSub(magnitude, taken), half);
  return negated_if(
      builder, builder.CreateFCmpOLT(x, ConstantFP::get(type, 0)),
      builder.CreateOr(builder.CreateShl(builder.CreateZExt(high, wide), 64), builder.CreateZExt(low, wide)));
}

}  // namespace

void expand_wide_arithmetic(Function& entry) {
  for (Instruction* operation : find_all<Instruction>(entry)) {
    IRBuilder<> builder(operation);
    if (isa<UIToFPInst, SIToFPInst>(operation) && is_long_long(operation->getOperand(0)->getType())) {
      replace(*operation, to_floating(builder, operation->getOperand(0), operation->getType(),
                                      isa<SIToFPInst>(operation)));
    } else if (isa<FPToUIInst, FPToSIInst>(operation) && is_long_long(operation->getType())) {
      replace(*operation, to_integer(builder, operation->getOperand(0), operation->getType()));
    } else if (operation->isIntDivRem() && is_wide(operation->getType())) {
      const auto opcode = cast<BinaryOperator>(operation)->getOpcode();
      SmallVector<BinaryOperator*> scalars;
      replace(*operation,
              emit_for_elements(
                  builder, {operation->getOperand(0), operation->getOperand(1)}, [&](ArrayRef<Value*> x) {
                    return scalars.emplace_back(builder.Insert(BinaryOperator::Create(opcode, x[0], x[1])));
                  }));
      for (BinaryOperator* scalar : scalars)
        opcode == Instruction::UDiv || opcode == Instruction::SDiv ? expandDivision(scalar)
                                                                   : expandRemainder(scalar);
    }
  }
}

}  // namespace weft::vulkan
