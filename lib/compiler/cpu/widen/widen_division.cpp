// Emits vector integer divisions through floating point, since CPUs have no such instruction.
#include "compiler/cpu/widen/widening.h"

namespace weft {

using namespace llvm;

namespace {

struct Division {
  GangBuilder& builder;
  bool is_signed;
  bool wants_remainder;

  /// For up to 32 bits. With enough mantissa bits, truncating the floating-point quotient gives the exact
  /// result.
  Value* narrow(Value* dividend, Value* divisor) const {
    Type* integers = dividend->getType();
    Type* floats =
        builder.wide(integers->getScalarSizeInBits() <= 16 ? builder.getFloatTy() : builder.getDoubleTy());
    const auto to_floats = is_signed ? Instruction::SIToFP : Instruction::UIToFP;
    Value* numerator = builder.CreateCast(to_floats, dividend, floats);
    Value* exact = builder.CreateFDiv(numerator, builder.CreateCast(to_floats, divisor, floats));
    Value* quotient =
        builder.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, exact, integers);
    return wants_remainder ? builder.CreateSub(dividend, builder.CreateMul(quotient, divisor)) : quotient;
  }

  /// For 64 bits: two estimates and a correction. The reciprocal is biased low by more than four roundings
  /// can add, so no estimate is too large. The first leaves a remainder below (2^15 + 1) * divisor, and the
  /// second below 2 * divisor.
  Value* unsigned_long(Value* rest, Value* divisor) const {
    Type* doubles = builder.wide(builder.getDoubleTy());
    Value* reciprocal =
        builder.CreateFDiv(ConstantFP::get(doubles, 1 - 0x1p-50), builder.CreateUIToFP(divisor, doubles));
    Value* quotient = Constant::getNullValue(rest->getType());
    for (int round = 0; round < 2; ++round) {
      Value* estimate = builder.CreateFPToUI(
          builder.CreateFMul(builder.CreateUIToFP(rest, doubles), reciprocal), rest->getType());
      quotient = builder.CreateAdd(estimate, quotient);
      rest = builder.CreateSub(rest, builder.CreateMul(estimate, divisor));
    }
    Value* fits_again = builder.CreateICmpUGE(rest, divisor);
    return wants_remainder ? builder.CreateSelect(fits_again, builder.CreateSub(rest, divisor), rest)
                           : builder.CreateAdd(quotient, builder.CreateZExt(fits_again, rest->getType()));
  }

  Value* any_long(Value* dividend, Value* divisor) const {
    if (!is_signed) return unsigned_long(dividend, divisor);
    const auto magnitude = [&](Value* x) {
      return builder.CreateBinaryIntrinsic(Intrinsic::abs, x, builder.getFalse());
    };
    Value* numerator = magnitude(dividend);
    Value* result = unsigned_long(numerator, magnitude(divisor));
    Value* is_negative =
        builder.CreateIsNeg(wants_remainder ? dividend : builder.CreateXor(dividend, divisor));
    return builder.CreateSelect(is_negative, builder.CreateNeg(result), result);
  }
};

}  // namespace

Value* widen_division(Widening& widening, BinaryOperator& operation) {
  GangBuilder& builder = widening.builder;
  Value* dividend = widening.vector(operation.getOperand(0));
  Value* divisor = widening.vector(operation.getOperand(1));
  const Instruction::BinaryOps opcode = operation.getOpcode();
  const auto plainly = [&] { return builder.CreateBinOp(opcode, dividend, divisor); };
  const Division division{builder, reads_signed(operation),
                          opcode == Instruction::SRem || opcode == Instruction::URem};
  const unsigned bits = operation.getType()->getIntegerBitWidth();

  // LLVM turns a division by a constant into a multiplication, but there is no vector high product for 64
  // bits.
  const auto* constant = dyn_cast<ConstantInt>(operation.getOperand(1));
  if (constant && !constant->isZero() && !constant->isMinusOne() &&
      (bits != 64 || !widening.unit.long_arithmetic || constant->getValue().isPowerOf2()))
    return plainly();
  if (bits <= 32) return division.narrow(dividend, divisor);
  if (bits == 64 && widening.unit.long_arithmetic) return division.any_long(dividend, divisor);

  widening.remarks.add(operation,
                       "scalar: a division of numbers over 31 bits runs for one work-item at a time");
  if (widening.mask) {
    Value* one = ConstantInt::get(divisor->getType(), 1);
    dividend = builder.CreateSelect(widening.mask, dividend, one);
    divisor = builder.CreateSelect(widening.mask, divisor, one);
  }
  // Most 64-bit divisions are of size_t indices with small values, so test for a 32-bit fast path.
  Value* high_bits = builder.CreateFreeze(builder.CreateLShr(builder.CreateOr(dividend, divisor), 31));
  const auto as_ints = [&] {
    Type* ints = builder.wide(builder.getInt32Ty());
    Value* numerator = builder.CreateTrunc(dividend, ints);
    Value* result = Division{builder, true, division.wants_remainder}.narrow(
        numerator, builder.CreateTrunc(divisor, ints));
    return Values{builder.CreateZExt(result, dividend->getType())};
  };
  return builder
      .choose(builder.all(builder.CreateIsNull(high_bits)), as_ints, [&] { return Values{plainly()}; })
      .front();
}

}  // namespace weft
