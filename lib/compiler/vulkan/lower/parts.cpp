#include "compiler/vulkan/lower/parts.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/ReplaceConstant.h>

#include "compiler/ir/editing.h"
#include "compiler/ir/error.h"
#include "compiler/vulkan/lower/native.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

unsigned bits_in(const Type* scalar) { return scalar->isPointerTy() ? 64 : scalar->getScalarSizeInBits(); }

Value* take_bits(FoldingBuilder& builder, PartsView parts, int64_t offset, unsigned count) {
  Type* type = builder.getIntNTy(count);
  Value* result = Constant::getNullValue(type);
  int64_t start = 0;
  for (Value* part : parts) {
    const unsigned width = bits_in(part->getType());
    if (const int64_t first = std::max(offset, start); first < std::min(offset + count, start + width)) {
      Value* bits =
          builder.CreateLShr(builder.CreateBitOrPointerCast(part, builder.getIntNTy(width)), first - start);
      result =
          builder.CreateOr(result, builder.CreateShl(builder.CreateZExtOrTrunc(bits, type), first - offset));
    }
    start += width;
  }
  return result;
}

/// Appends as many copies of the sign bit as `type` has bits, or more.
Parts with_sign_parts(FoldingBuilder& builder, PartsView x, const Type* type) {
  Parts extended(x);
  extended.append(divideCeil(bits_in(type), 64),
                  builder.CreateSExt(builder.CreateIsNeg(x.back()), builder.getInt64Ty()));
  return extended;
}

/// Adds, subtracts or multiplies in 32-bit digits, each held in 64 bits with its carry.
Parts calculate(FoldingBuilder& builder, unsigned opcode, PartsView x, PartsView y, Type* type) {
  const auto digit = [&](PartsView parts, int64_t i) {
    return builder.CreateZExt(take_bits(builder, parts, 32 * i, 32), builder.getInt64Ty());
  };
  const unsigned count = divideCeil(bits_in(type), 32);
  const bool multiplies = opcode == Instruction::Mul;
  Parts result(count, builder.getInt32(0));
  for (unsigned row = 0; row < (multiplies ? count : 1); ++row) {
    Value* carry = builder.getInt64(0);
    for (unsigned i = row; i < count; ++i) {
      Value* term = builder.CreateBinOp(static_cast<Instruction::BinaryOps>(opcode), digit(x, i - row),
                                        digit(y, multiplies ? row : i));
      Value* sum = builder.CreateAdd(builder.CreateAdd(term, digit(result, i)), carry);
      result[i] = builder.CreateTrunc(sum, builder.getInt32Ty());
      carry = opcode == Instruction::Sub ? builder.CreateAShr(sum, 32) : builder.CreateLShr(sum, 32);
    }
  }
  return reinterpret(builder, result, 0, type);
}

/// Shifts by each power of two in the distance.
Parts shift(FoldingBuilder& builder, unsigned opcode, PartsView x, Value* distance, Type* type) {
  const auto by = [&](PartsView value, int64_t bits) {
    if (opcode == Instruction::AShr)
      return reinterpret(builder, with_sign_parts(builder, value, type), bits, type);
    return reinterpret(builder, value, opcode == Instruction::Shl ? -bits : bits, type);
  };
  if (const auto* known = dyn_cast<ConstantInt>(distance))
    return by(x, static_cast<int64_t>(known->getLimitedValue(bits_in(type))));
  Parts result(x);
  for (unsigned step = 1; step < bits_in(type); step *= 2) {
    Value* has_step = builder.CreateIsNotNull(builder.CreateAnd(distance, step));
    const Parts moved = by(result, step);
    for (const auto [part, other] : zip(result, moved)) part = builder.CreateSelect(has_step, other, part);
  }
  return result;
}

/// The highest parts that differ decide.
Value* compare(FoldingBuilder& builder, const ICmpInst& comparison, PartsView x, PartsView y) {
  Value* result = builder.getInt1(comparison.isTrueWhenEqual());
  for (const auto [i, a, b] : enumerate(x, y)) {
    const CmpInst::Predicate predicate =
        i + 1 == x.size() ? comparison.getPredicate() : comparison.getUnsignedPredicate();
    result = builder.CreateSelect(builder.CreateICmpEQ(a, b), result, builder.CreateICmp(predicate, a, b));
  }
  return result;
}

}  // namespace

void expand_constant_expressions(Function& function) {
  SetVector<Constant*> expressions;
  for (Instruction& instruction : instructions(function)) {
    for (Value* operand : instruction.operand_values()) {
      auto* constant = dyn_cast<Constant>(operand);
      if (constant && (isa<ConstantExpr>(constant) || constant->containsConstantExpression()))
        expressions.insert(constant);
    }
  }
  if (expressions.empty()) return;
  convertUsersOfConstantsToInstructions(expressions.getArrayRef(), &function, true, /*IncludeSelf=*/true);
  expand_constant_expressions(function);
}

Value* NewPhis::add(PHINode& original, Type* type) {
  IRBuilder<> builder(original.getParent(), original.getParent()->getFirstInsertionPt());
  return stand_ins_[&original].emplace_back(instruction(spv::Op::OpUndef, {}).emit_ordered(builder, type));
}

void NewPhis::finish(function_ref<Value*(Value*, size_t)> incoming) {
  SmallVector<std::pair<Instruction*, PHINode*>> made;
  for (const auto& [original, stand_ins] : stand_ins_) {
    for (const auto [i, stand_in] : enumerate(stand_ins)) {
      PHINode* phi =
          PHINode::Create(stand_in->getType(), original->getNumOperands(), "", original->getIterator());
      for (const auto [block, value] : zip(original->blocks(), original->incoming_values()))
        phi->addIncoming(incoming(value, i), block);
      made.emplace_back(stand_in, phi);
    }
  }
  for (const auto& [stand_in, phi] : made) replace(*stand_in, phi);
}

SmallVector<Type*, 4> part_types(Type* type) {
  SmallVector<Type*, 4> types;
  if (type->isStructTy()) {
    for (Type* field : type->subtypes()) append_range(types, part_types(field));
  } else if (type->isArrayTy() || type->isVectorTy()) {
    const uint64_t count =
        type->isArrayTy() ? type->getArrayNumElements() : cast<FixedVectorType>(type)->getNumElements();
    const SmallVector<Type*, 4> element = part_types(type->getContainedType(0));
    for (uint64_t i = 0; i < count; ++i) append_range(types, element);
  } else if (is_wide(type)) {
    for (unsigned low = 0; low < type->getIntegerBitWidth(); low += 64)
      types.push_back(IntegerType::get(type->getContext(), std::min(64U, type->getIntegerBitWidth() - low)));
  } else {
    types.push_back(type);
  }
  return types;
}

Parts reinterpret(FoldingBuilder& builder, PartsView parts, int64_t offset, Type* type) {
  Parts result;
  for (Type* wanted : part_types(type)) {
    result.push_back(
        builder.CreateBitOrPointerCast(take_bits(builder, parts, offset, bits_in(wanted)), wanted));
    offset += bits_in(wanted);
  }
  return result;
}

Parts emit_wide(FoldingBuilder& builder, const Instruction& operation, PartsView x, PartsView y) {
  Type* type = operation.getType()->getScalarType();
  switch (const unsigned opcode = operation.getOpcode()) {
    case Instruction::Trunc:
    case Instruction::ZExt: return reinterpret(builder, x, 0, type);
    case Instruction::SExt: return reinterpret(builder, with_sign_parts(builder, x, type), 0, type);
    case Instruction::And:
    case Instruction::Or:
    case Instruction::Xor: {
      Parts result;
      for (const auto [a, b] : zip(x, y))
        result.push_back(builder.CreateBinOp(static_cast<Instruction::BinaryOps>(opcode), a, b));
      return result;
    }
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::Mul: return calculate(builder, opcode, x, y, type);
    case Instruction::Shl:
    case Instruction::LShr:
    case Instruction::AShr: return shift(builder, opcode, x, y[0], type);
    case Instruction::ICmp: return {compare(builder, cast<ICmpInst>(operation), x, y)};
    default:
      throw ProgramError(std::string("Vulkan has no '") + operation.getOpcodeName() +
                         "' for integers of over 64 bits");
  }
}

}  // namespace weft::vulkan
