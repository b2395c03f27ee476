#include <llvm/Analysis/ValueTracking.h>

#include "compiler/ir/error.h"
#include "compiler/vulkan/emit/emitter.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

bool fills_holder(unsigned bits) { return bits == 32 || bits == 64; }

/// True if the result has zeros above its width wherever its operands have.
bool stays_in_range(const BinaryOperator& operation) {
  return operation.isBitwiseLogicOp() ||
         is_contained({Instruction::LShr, Instruction::UDiv, Instruction::URem}, operation.getOpcode());
}

/// NVIDIA's compiler looks for reversals of bytes and bits in trees of `or`, and gives zero for those of
/// under 32 bits. So such an `or` is emitted as an addition.
bool joins_narrow_fields(const BinaryOperator& operation) {
  const auto* join = dyn_cast<PossiblyDisjointInst>(&operation);
  return join && (join->getType()->getIntegerBitWidth() < 32 || any_of(join->users(), IsaPred<TruncInst>)) &&
         (join->isDisjoint() ||
          haveNoCommonBitsSet(join->getOperand(0), join->getOperand(1), join->getDataLayout()));
}

struct BinaryRow {
  Instruction::BinaryOps opcode;
  spv::Op spirv;
  bool is_signed = false;
};

constexpr BinaryRow binary_operations[] = {
    {Instruction::Add, spv::Op::OpIAdd},
    {Instruction::Sub, spv::Op::OpISub},
    {Instruction::Mul, spv::Op::OpIMul},
    {Instruction::UDiv, spv::Op::OpUDiv},
    {Instruction::URem, spv::Op::OpUMod},
    {Instruction::SDiv, spv::Op::OpSDiv, true},
    {Instruction::SRem, spv::Op::OpSDiv, true},
    {Instruction::Shl, spv::Op::OpShiftLeftLogical},
    {Instruction::LShr, spv::Op::OpShiftRightLogical},
    {Instruction::AShr, spv::Op::OpShiftRightArithmetic, true},
    {Instruction::And, spv::Op::OpBitwiseAnd},
    {Instruction::Or, spv::Op::OpBitwiseOr},
    {Instruction::Xor, spv::Op::OpBitwiseXor},
    {Instruction::FAdd, spv::Op::OpFAdd},
    {Instruction::FSub, spv::Op::OpFSub},
    {Instruction::FMul, spv::Op::OpFMul},
    {Instruction::FDiv, spv::Op::OpFDiv},
};

// Both are in the order of LLVM's predicates.
constexpr spv::Op integer_comparisons[] = {
    spv::Op::OpIEqual,    spv::Op::OpINotEqual,      spv::Op::OpUGreaterThan, spv::Op::OpUGreaterThanEqual,
    spv::Op::OpULessThan, spv::Op::OpULessThanEqual, spv::Op::OpSGreaterThan, spv::Op::OpSGreaterThanEqual,
    spv::Op::OpSLessThan, spv::Op::OpSLessThanEqual};
constexpr spv::Op ordered_comparisons[] = {
    spv::Op::OpFOrdEqual,    spv::Op::OpFOrdGreaterThan,   spv::Op::OpFOrdGreaterThanEqual,
    spv::Op::OpFOrdLessThan, spv::Op::OpFOrdLessThanEqual, spv::Op::OpFOrdNotEqual};

}  // namespace

Id Emitter::extended(const Value* integer, bool is_signed) {
  const unsigned bits = integer->getType()->getIntegerBitWidth();
  if (bits == 1) return emit(Op::OpSelect, word_type(), {id_of(integer), word(is_signed ? -1 : 1), word(0)});
  if (!is_signed || fills_holder(bits)) return id_of(integer);
  const Id spare = word(-bits % 32);
  const Id raised = emit(Op::OpShiftLeftLogical, holder_type(bits), {id_of(integer), spare});
  return emit(Op::OpShiftRightArithmetic, holder_type(bits), {raised, spare});
}

Id Emitter::truncated(Id holder, unsigned bits) {
  if (fills_holder(bits)) return holder;
  const Id low =
      emit(Op::OpBitwiseAnd, holder_type(bits), {holder, number(bits, maskTrailingOnes<uint64_t>(bits))});
  return bits == 1 ? emit(Op::OpINotEqual, bool_type(), {low, word(0)}) : low;
}

Id Emitter::resized(Id holder, unsigned from_bits, unsigned to_bits, bool is_signed) {
  if (holder_type(from_bits) == holder_type(to_bits)) return holder;
  return emit(is_signed ? Op::OpSConvert : Op::OpUConvert, holder_type(to_bits), {holder});
}

/// Unless it is told otherwise, a driver may fuse and reassociate operations, even through a volatile
/// variable. LLVM has already done what the build options allow.
Id Emitter::rounded_as_written(Id result) {
  out_.decorate(result, spv::Decoration::NoContraction);
  return result;
}

Id Emitter::emit_binary(const BinaryOperator& operation) {
  const auto* row = std::ranges::find(binary_operations, operation.getOpcode(), &BinaryRow::opcode);
  if (row == std::end(binary_operations)) throw InternalError("an operation was left that SPIR-V lacks");
  const Value* x = operation.getOperand(0);
  const Value* y = operation.getOperand(1);
  const unsigned bits = x->getType()->getScalarSizeInBits();
  if (x->getType()->isFloatingPointTy())
    return rounded_as_written(emit(row->spirv, type_of(x->getType()), {id_of(x), id_of(y)}));
  if (bits == 1 && operation.isBitwiseLogicOp()) {
    const Op logical = row->opcode == Instruction::And  ? Op::OpLogicalAnd
                       : row->opcode == Instruction::Or ? Op::OpLogicalOr
                                                        : Op::OpLogicalNotEqual;
    return emit(logical, bool_type(), {id_of(x), id_of(y)});
  }
  const Id type = holder_type(bits);
  const Id a = extended(x, row->is_signed);
  const Id b = extended(y, row->is_signed && !operation.isShift());
  Id result = emit(joins_narrow_fields(operation) ? Op::OpIAdd : row->spirv, type, {a, b});
  // Vulkan leaves the remainder of negative operands undefined.
  if (row->opcode == Instruction::SRem)
    result = emit(Op::OpISub, type, {a, emit(Op::OpIMul, type, {result, b})});
  return bits != 1 && stays_in_range(operation) ? result : truncated(result, bits);
}

Id Emitter::emit_comparison(const CmpInst& comparison) {
  const CmpInst::Predicate predicate = comparison.getPredicate();
  const Value* x = comparison.getOperand(0);
  const Value* y = comparison.getOperand(1);
  if (comparison.isIntPredicate()) {
    return emit(integer_comparisons[predicate - CmpInst::FIRST_ICMP_PREDICATE], bool_type(),
                {extended(x, comparison.isSigned()), extended(y, comparison.isSigned())});
  }
  // Each unordered predicate is the inverse of an ordered one.
  const bool is_ordered = predicate <= CmpInst::FCMP_ORD;
  const CmpInst::Predicate ordered = is_ordered ? predicate : comparison.getInversePredicate();
  const auto compare = [&](Op opcode, const Value* a, const Value* b) {
    return emit(opcode, bool_type(), {id_of(a), id_of(b)});
  };
  Id result = 0;
  if (ordered == CmpInst::FCMP_FALSE)
    result = out_.unique(Op::OpConstantFalse, bool_type(), {});
  else if (ordered == CmpInst::FCMP_ORD)
    result =
        emit(Op::OpLogicalAnd, bool_type(), {compare(Op::OpFOrdEqual, x, x), compare(Op::OpFOrdEqual, y, y)});
  else
    result = compare(ordered_comparisons[ordered - CmpInst::FCMP_OEQ], x, y);
  return is_ordered ? result : emit(Op::OpLogicalNot, bool_type(), {result});
}

Id Emitter::emit_cast(const CastInst& cast) {
  const Value* x = cast.getOperand(0);
  const unsigned from = x->getType()->getScalarSizeInBits();
  const unsigned to = cast.getType()->getScalarSizeInBits();
  const Id type = type_of(cast.getType());
  switch (cast.getOpcode()) {
    case Instruction::ZExt: return resized(extended(x, false), from, to, false);
    case Instruction::SExt: return truncated(resized(extended(x, true), from, to, true), to);
    case Instruction::Trunc: return truncated(resized(id_of(x), from, to, false), to);
    case Instruction::FPToUI: return truncated(emit(Op::OpConvertFToU, holder_type(to), {id_of(x)}), to);
    case Instruction::FPToSI: return truncated(emit(Op::OpConvertFToS, holder_type(to), {id_of(x)}), to);
    case Instruction::UIToFP: return rounded_as_written(emit(Op::OpConvertUToF, type, {extended(x, false)}));
    case Instruction::SIToFP: return rounded_as_written(emit(Op::OpConvertSToF, type, {extended(x, true)}));
    case Instruction::FPExt:
    case Instruction::FPTrunc: return rounded_as_written(emit(Op::OpFConvert, type, {id_of(x)}));
    case Instruction::BitCast: return emit_bit_cast(cast);
    default: throw InternalError("a cast of a pointer was left");
  }
}

Id Emitter::emit_bit_cast(const CastInst& cast) {
  const Id x = id_of(cast.getOperand(0));
  const Id type = type_of(cast.getType());
  if (type == type_of(cast.getSrcTy())) return x;
  if (cast.getType()->getScalarSizeInBits() != 16) return emit(Op::OpBitcast, type, {x});
  if (cast.getType()->isHalfTy())
    return emit(Op::OpBitcast, type, {emit(Op::OpUConvert, integer_type(16), {x})});
  return emit(Op::OpUConvert, type, {emit(Op::OpBitcast, integer_type(16), {x})});
}

}  // namespace weft::vulkan
