// SPIR-V's arithmetic, logical, comparison and bit instructions.
#include "compiler/frontend/spirv/reader.h"

namespace weft::spirv {
namespace {

using llvm::CmpInst;
using llvm::Instruction;
using llvm::Value;

constexpr std::pair<Op, Instruction::BinaryOps> binary_operations[] = {
    {Op::OpIAdd, Instruction::Add},
    {Op::OpISub, Instruction::Sub},
    {Op::OpIMul, Instruction::Mul},
    {Op::OpUDiv, Instruction::UDiv},
    {Op::OpSDiv, Instruction::SDiv},
    {Op::OpUMod, Instruction::URem},
    {Op::OpSRem, Instruction::SRem},
    {Op::OpFAdd, Instruction::FAdd},
    {Op::OpFSub, Instruction::FSub},
    {Op::OpFMul, Instruction::FMul},
    {Op::OpFDiv, Instruction::FDiv},
    {Op::OpBitwiseAnd, Instruction::And},
    {Op::OpBitwiseOr, Instruction::Or},
    {Op::OpBitwiseXor, Instruction::Xor},
    {Op::OpLogicalAnd, Instruction::And},
    {Op::OpLogicalOr, Instruction::Or},
    {Op::OpShiftLeftLogical, Instruction::Shl},
    {Op::OpShiftRightLogical, Instruction::LShr},
    {Op::OpShiftRightArithmetic, Instruction::AShr},
};

constexpr std::pair<Op, CmpInst::Predicate> comparisons[] = {
    {Op::OpIEqual, CmpInst::ICMP_EQ},
    {Op::OpINotEqual, CmpInst::ICMP_NE},
    {Op::OpLogicalEqual, CmpInst::ICMP_EQ},
    {Op::OpLogicalNotEqual, CmpInst::ICMP_NE},
    {Op::OpPtrEqual, CmpInst::ICMP_EQ},
    {Op::OpPtrNotEqual, CmpInst::ICMP_NE},
    {Op::OpUGreaterThan, CmpInst::ICMP_UGT},
    {Op::OpSGreaterThan, CmpInst::ICMP_SGT},
    {Op::OpUGreaterThanEqual, CmpInst::ICMP_UGE},
    {Op::OpSGreaterThanEqual, CmpInst::ICMP_SGE},
    {Op::OpULessThan, CmpInst::ICMP_ULT},
    {Op::OpSLessThan, CmpInst::ICMP_SLT},
    {Op::OpULessThanEqual, CmpInst::ICMP_ULE},
    {Op::OpSLessThanEqual, CmpInst::ICMP_SLE},
    {Op::OpFOrdEqual, CmpInst::FCMP_OEQ},
    {Op::OpFUnordEqual, CmpInst::FCMP_UEQ},
    {Op::OpFOrdNotEqual, CmpInst::FCMP_ONE},
    {Op::OpFUnordNotEqual, CmpInst::FCMP_UNE},
    {Op::OpFOrdLessThan, CmpInst::FCMP_OLT},
    {Op::OpFUnordLessThan, CmpInst::FCMP_ULT},
    {Op::OpFOrdGreaterThan, CmpInst::FCMP_OGT},
    {Op::OpFUnordGreaterThan, CmpInst::FCMP_UGT},
    {Op::OpFOrdLessThanEqual, CmpInst::FCMP_OLE},
    {Op::OpFUnordLessThanEqual, CmpInst::FCMP_ULE},
    {Op::OpFOrdGreaterThanEqual, CmpInst::FCMP_OGE},
    {Op::OpFUnordGreaterThanEqual, CmpInst::FCMP_UGE},
    {Op::OpLessOrGreater, CmpInst::FCMP_ONE},
    {Op::OpOrdered, CmpInst::FCMP_ORD},
    {Op::OpUnordered, CmpInst::FCMP_UNO},
};

constexpr std::pair<Op, const char*> classifications[] = {
    {Op::OpIsNan, "isnan"},       {Op::OpIsInf, "isinf"},        {Op::OpIsFinite, "isfinite"},
    {Op::OpIsNormal, "isnormal"}, {Op::OpSignBitSet, "signbit"},
};

/// Sets the instruction flags that the statement's decorations allow.
Value* decorated(const Reader& reader, const Statement& statement, Value* result) {
  auto* instruction = llvm::dyn_cast<Instruction>(result);
  if (instruction == nullptr) return result;
  if (llvm::isa<llvm::OverflowingBinaryOperator>(instruction)) {
    instruction->setHasNoSignedWrap(reader.binary.has(statement.result, Decoration::NoSignedWrap));
    instruction->setHasNoUnsignedWrap(reader.binary.has(statement.result, Decoration::NoUnsignedWrap));
  } else if (const auto mode = reader.binary.decoration(statement.result, Decoration::FPFastMathMode)) {
    const auto allows = [&](spv::FPFastMathModeShift bit) {
      return (*mode >> static_cast<unsigned>(bit) & 1) != 0;
    };
    llvm::FastMathFlags flags;
    flags.setNoNaNs(allows(spv::FPFastMathModeShift::NotNaN));
    flags.setNoInfs(allows(spv::FPFastMathModeShift::NotInf));
    flags.setNoSignedZeros(allows(spv::FPFastMathModeShift::NSZ));
    flags.setAllowReciprocal(allows(spv::FPFastMathModeShift::AllowRecip));
    flags.setAllowContract(allows(spv::FPFastMathModeShift::AllowContractFastINTEL));
    flags.setAllowReassoc(allows(spv::FPFastMathModeShift::AllowReassocINTEL));
    if (allows(spv::FPFastMathModeShift::Fast)) flags.setFast();
    if (llvm::isa<llvm::FPMathOperator>(instruction)) instruction->setFastMathFlags(flags);
  }
  return result;
}

Rule binary_rule(Instruction::BinaryOps operation) {
  return [operation](Reader& reader, const Statement& statement) {
    Value* left = reader.value(statement[0]);
    Value* right = reader.value(statement[1]);
    // Mask the shift count. In SPIR-V too large a count gives an undefined value, but in LLVM it gives
    // poison.
    if (Instruction::isShift(operation)) {
      right = reader.builder.CreateAnd(reader.builder.CreateZExtOrTrunc(right, left->getType()),
                                       left->getType()->getScalarSizeInBits() - 1);
    }
    return decorated(reader, statement, reader.builder.CreateBinOp(operation, left, right));
  };
}

Value* float_remainder(Reader& reader, const Statement& statement) {
  const Operands operands = reader.operands(statement);
  if (reader.builder.GetInsertBlock() == nullptr)
    return reader.builder.CreateFRem(operands[0].value, operands[1].value);
  return reader.call_builtin("fmod", reader.type(statement.type), operands);
}

/// Emits a remainder that has the sign of the divisor.
Value* modulus(Reader& reader, const Statement& statement) {
  auto& builder = reader.builder;
  Value* divisor = reader.value(statement[1]);
  Value* zero = llvm::Constant::getNullValue(divisor->getType());
  if (statement.opcode == Op::OpSMod) {
    Value* rest = builder.CreateSRem(reader.value(statement[0]), divisor);
    Value* differs = builder.CreateICmpSLT(builder.CreateXor(rest, divisor), zero);
    return builder.CreateSelect(builder.CreateAnd(differs, builder.CreateIsNotNull(rest)),
                                builder.CreateAdd(rest, divisor), rest);
  }
  Value* rest = float_remainder(reader, statement);
  Value* is_negative = builder.CreateFCmpOLT(divisor, zero);
  Value* moved = builder.CreateSelect(builder.CreateXor(builder.CreateFCmpOLT(rest, zero), is_negative),
                                      builder.CreateFAdd(rest, divisor), rest);
  return builder.CreateSelect(builder.CreateFCmpOEQ(rest, zero),
                              builder.CreateSelect(is_negative, builder.CreateFNeg(zero), zero), moved);
}

Value* pair_of(Reader& reader, const Statement& statement, Value* first, Value* second) {
  Value* pair =
      reader.builder.CreateInsertValue(llvm::PoisonValue::get(reader.type(statement.type)), first, 0);
  return reader.builder.CreateInsertValue(pair, second, 1);
}

Value* with_carry(Reader& reader, const Statement& statement) {
  auto& builder = reader.builder;
  Value* left = reader.value(statement[0]);
  Value* right = reader.value(statement[1]);
  const bool adds = statement.opcode == Op::OpIAddCarry;
  Value* low = adds ? builder.CreateAdd(left, right) : builder.CreateSub(left, right);
  Value* carry = adds ? builder.CreateICmpULT(low, left) : builder.CreateICmpULT(left, right);
  return pair_of(reader, statement, low, builder.CreateZExt(carry, left->getType()));
}

Value* extended_product(Reader& reader, const Statement& statement) {
  const Operands operands = reader.operands(statement);
  Value* low = reader.builder.CreateMul(operands[0].value, operands[1].value);
  const Sign sign = statement.opcode == Op::OpSMulExtended ? Sign::is_signed : Sign::is_unsigned;
  return pair_of(reader, statement, low, reader.call_builtin("mul_hi", low->getType(), operands, sign));
}

Value* fold_lanes(Reader& reader, Instruction::BinaryOps operation, Value* vector) {
  Value* total = reader.builder.CreateExtractElement(vector, uint64_t{0});
  for (unsigned i = 1; i < width_of(vector->getType()); ++i)
    total = reader.builder.CreateBinOp(operation, total, reader.builder.CreateExtractElement(vector, i));
  return total;
}

Value* float_dot(Reader& reader, const Statement& statement) {
  const Operands operands = reader.operands(statement);
  if (width_of(operands[0].value->getType()) <= 4)
    return reader.call_builtin("dot", reader.type(statement.type), operands);
  return fold_lanes(reader, Instruction::FAdd,
                    reader.builder.CreateFMul(operands[0].value, operands[1].value));
}

Rule integer_dot_rule(Sign left, Sign right, bool accumulates) {
  return [=](Reader& reader, const Statement& statement) {
    auto& builder = reader.builder;
    llvm::Type* result = reader.type(statement.type);
    const auto lanes = [&](Id id, Sign sign) {
      Value* vector = reader.value(id);
      if (!vector->getType()->isVectorTy())
        vector = builder.CreateBitCast(vector, llvm::FixedVectorType::get(builder.getInt8Ty(), 4));
      return builder.CreateIntCast(vector, vector->getType()->getWithNewType(result),
                                   sign == Sign::is_signed);
    };
    Value* first = lanes(statement[0], left);
    Value* sum = fold_lanes(reader, Instruction::Add, builder.CreateMul(first, lanes(statement[1], right)));
    return accumulates ? reader.call_builtin("add_sat", result, {sum, reader.value(statement[2])}, left)
                       : sum;
  };
}

/// The last two operands, the offset and the count, may be integers of any width.
Rule bit_field_rule(const char* name) {
  return [name](Reader& reader, const Statement& statement) {
    Operands operands = reader.operands(statement);
    for (Operand& place : llvm::drop_begin(operands, operands.size() - 2))
      place.value = reader.builder.CreateZExtOrTrunc(place.value, reader.builder.getInt32Ty());
    return reader.call_builtin(name, reader.type(statement.type), operands);
  };
}

void add_table_rules(Rules& rules) {
  for (const auto& [opcode, operation] : binary_operations) rules[opcode] = binary_rule(operation);
  for (const auto& [opcode, predicate] : comparisons) {
    rules[opcode] = [predicate = predicate](Reader& r, const Statement& s) {
      return decorated(r, s, r.builder.CreateCmp(predicate, r.value(s[0]), r.value(s[1])));
    };
  }
  for (const auto& [opcode, name] : classifications) {
    rules[opcode] = [name = name](Reader& r, const Statement& s) {
      auto* vector = llvm::dyn_cast<llvm::VectorType>(r.value(s[0])->getType());
      llvm::Type* mask = r.builder.getInt32Ty();
      if (vector != nullptr) mask = llvm::VectorType::getInteger(vector);
      return r.builder.CreateIsNotNull(r.call_builtin(name, mask, r.operands(s)));
    };
  }
}

}  // namespace

void add_arithmetic_rules(Rules& rules) {
  add_table_rules(rules);
  rules[Op::OpSNegate] = [](Reader& r, const Statement& s) {
    return decorated(r, s, r.builder.CreateNeg(r.value(s[0])));
  };
  rules[Op::OpFNegate] = [](Reader& r, const Statement& s) {
    return decorated(r, s, r.builder.CreateFNeg(r.value(s[0])));
  };
  rules[Op::OpNot] = rules[Op::OpLogicalNot] = [](Reader& r, const Statement& s) {
    return r.builder.CreateNot(r.value(s[0]));
  };
  rules[Op::OpFRem] = float_remainder;
  rules[Op::OpSMod] = rules[Op::OpFMod] = modulus;
  rules[Op::OpIAddCarry] = rules[Op::OpISubBorrow] = with_carry;
  rules[Op::OpUMulExtended] = rules[Op::OpSMulExtended] = extended_product;
  rules[Op::OpSelect] = [](Reader& r, const Statement& s) {
    return r.builder.CreateSelect(r.value(s[0]), r.value(s[1]), r.value(s[2]));
  };

  rules[Op::OpAny] = [](Reader& r, const Statement& s) {
    return fold_lanes(r, Instruction::Or, r.value(s[0]));
  };
  rules[Op::OpAll] = [](Reader& r, const Statement& s) {
    return fold_lanes(r, Instruction::And, r.value(s[0]));
  };
  rules[Op::OpVectorTimesScalar] = [](Reader& r, const Statement& s) {
    Value* factors = r.builder.CreateVectorSplat(width_of(r.type(s.type)), r.value(s[1]));
    return decorated(r, s, r.builder.CreateFMul(r.value(s[0]), factors));
  };
  rules[Op::OpDot] = float_dot;
  rules[Op::OpSDot] = integer_dot_rule(Sign::is_signed, Sign::is_signed, false);
  rules[Op::OpUDot] = integer_dot_rule(Sign::is_unsigned, Sign::is_unsigned, false);
  rules[Op::OpSUDot] = integer_dot_rule(Sign::is_signed, Sign::is_unsigned, false);
  rules[Op::OpSDotAccSat] = integer_dot_rule(Sign::is_signed, Sign::is_signed, true);
  rules[Op::OpUDotAccSat] = integer_dot_rule(Sign::is_unsigned, Sign::is_unsigned, true);
  rules[Op::OpSUDotAccSat] = integer_dot_rule(Sign::is_signed, Sign::is_unsigned, true);

  rules[Op::OpBitFieldInsert] = bit_field_rule("bitfield_insert");
  rules[Op::OpBitFieldSExtract] = bit_field_rule("bitfield_extract_signed");
  rules[Op::OpBitFieldUExtract] = bit_field_rule("bitfield_extract_unsigned");
  rules[Op::OpBitReverse] = builtin_rule("bit_reverse");
  rules[Op::OpBitCount] = [](Reader& r, const Statement& s) {
    Value* count = r.call_builtin("popcount", r.value(s[0])->getType(), r.operands(s));
    return r.builder.CreateZExtOrTrunc(count, r.type(s.type));
  };
}

}  // namespace weft::spirv
