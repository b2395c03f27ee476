#include "compiler/checks/shadows.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"

namespace weft {
using namespace llvm;
namespace {

bool is_clean(const Value* shadow) { return isa<Constant>(shadow) && cast<Constant>(shadow)->isNullValue(); }

unsigned member_count(const Type* type) {
  return type->isStructTy() ? type->getStructNumElements() : type->getArrayNumElements();
}

/// The larger of two shadows has an origin if either has.
Value* combine(Shadows::Builder& builder, Value* a, Value* b) {
  if (is_clean(a) || is_clean(b)) return is_clean(a) ? b : a;
  return builder.CreateBinaryIntrinsic(Intrinsic::umax, a, b);
}

/// Returns each element's lowest origin, as a byte.
Value* element_origins(Shadows::Builder& builder, Value* shadow) {
  Type* type = shadow->getType();
  const unsigned bits = type->getScalarSizeInBits();
  if (bits > 8 && !is_clean(shadow)) {
    // The top bit bounds the count.
    Value* bounded = builder.CreateOr(shadow, ConstantInt::get(type, APInt::getSignMask(bits)));
    Value* zeros = builder.CreateBinaryIntrinsic(Intrinsic::cttz, bounded, builder.getTrue());
    shadow = builder.CreateLShr(shadow, builder.CreateAnd(zeros, ConstantInt::get(type, ~APInt(bits, 7))));
  }
  return builder.CreateTrunc(shadow, type->getWithNewBitWidth(8));
}

/// Repeats each origin in all the bytes of its element. A single origin serves every element.
Value* spread_elements(Shadows::Builder& builder, Value* origins, Type* type) {
  if (auto* vector = dyn_cast<VectorType>(type); vector && !origins->getType()->isVectorTy())
    origins = builder.CreateVectorSplat(vector->getElementCount(), origins);
  return builder.CreateMul(builder.CreateZExt(origins, type),
                           ConstantInt::get(type, APInt::getSplat(type->getScalarSizeInBits(), APInt(8, 1))));
}

bool has_same_length(const Type* a, const Type* b) {
  const auto length = [](const Type* type) {
    return isa<FixedVectorType>(type) ? cast<FixedVectorType>(type)->getNumElements() : 0;
  };
  return !a->isAggregateType() && !b->isAggregateType() && length(a) == length(b);
}

/// Clears the bytes of `shadow` in which `other` is initialised and decides the result alone: those that are
/// zero for AND, and all ones for OR.
Value* unless_decided(Shadows::Builder& builder, Value* shadow, Value* other, Value* other_shadow,
                      bool is_or) {
  if (is_clean(shadow)) return shadow;
  Type* type = shadow->getType();
  if (is_or) other = builder.CreateNot(other);
  Value* open = builder.CreateOr(builder.CreateZExt(builder.CreateFreeze(other), type), other_shadow);
  Type* bytes = FixedVectorType::get(builder.getInt8Ty(), type->getPrimitiveSizeInBits() / 8);
  Value* mask =
      isa<Constant>(other)
          ? builder.CreateBitCast(
                builder.CreateSExt(builder.CreateIsNotNull(builder.CreateBitCast(open, bytes)), bytes), type)
          : builder.CreateSExt(builder.CreateIsNotNull(open), type);
  return builder.CreateAnd(shadow, mask);
}

}  // namespace

Type* Shadows::type_for(Type* type) const {
  if (auto* vector = dyn_cast<VectorType>(type))
    return VectorType::get(type_for(vector->getElementType()), vector->getElementCount());
  if (auto* array = dyn_cast<ArrayType>(type))
    return ArrayType::get(type_for(array->getElementType()), array->getNumElements());
  if (auto* record = dyn_cast<StructType>(type))
    return StructType::get(type->getContext(),
                           map_to_vector(record->elements(), [&](Type* member) { return type_for(member); }));
  return IntegerType::get(type->getContext(), layout_.getTypeStoreSizeInBits(type));
}

Value* Shadows::of(Value* value) const {
  Value* shadow = shadows_.lookup(value);
  return shadow ? shadow : Constant::getNullValue(type_for(value->getType()));
}

Value* Shadows::origin_in(Builder& builder, Value* shadow) const {
  Type* type = shadow->getType();
  Value* origin = builder.getInt8(0);
  if (is_clean(shadow)) return origin;
  if (type->isAggregateType()) {
    for (unsigned i = 0; i < member_count(type); ++i)
      origin = combine(builder, origin, origin_in(builder, builder.CreateExtractValue(shadow, i)));
    return origin;
  }
  origin = element_origins(builder, shadow);
  return type->isVectorTy() ? builder.CreateIntMaxReduce(origin) : origin;
}

Value* Shadows::spread(Builder& builder, Value* origin, Type* type) const {
  if (!type->isAggregateType()) return spread_elements(builder, origin, type_for(type));
  Value* shadow = Constant::getNullValue(type_for(type));
  for (unsigned i = 0; i < member_count(type); ++i)
    shadow = builder.CreateInsertValue(shadow,
                                       spread(builder, origin, ExtractValueInst::getIndexedType(type, i)), i);
  return shadow;
}

void Shadows::propagate(Instruction& instruction) {
  if (!instruction.getType()->isSized()) return;
  Builder builder(instruction.getContext(), InstSimplifyFolder(layout_));
  builder.SetInsertPoint(&instruction);
  if (auto* phi = dyn_cast<PHINode>(&instruction)) {
    phis_.push_back(phi);
    // A load stands in until `finish`, since simplifying its users would draw conclusions from an incomplete
    // phi.
    set(*phi, new LoadInst(type_for(phi->getType()), PoisonValue::get(builder.getPtrTy()), "",
                           phi->getParent()->getFirstInsertionPt()));
  } else if (any_of(instruction.operand_values(),
                    [&](Value* operand) { return shadows_.contains(operand); })) {
    if (Value* shadow = compute(builder, instruction); !is_clean(shadow)) set(instruction, shadow);
  }
}

void Shadows::finish() {
  SmallVector<PHINode*> shadows;
  for (PHINode* phi : phis_) {
    PHINode* merged = shadows.emplace_back(
        PHINode::Create(of(phi)->getType(), phi->getNumIncomingValues(), "", phi->getIterator()));
    for (auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
      merged->addIncoming(of(value), block);
  }
  for (auto [phi, merged] : zip(phis_, shadows)) replace(*cast<LoadInst>(of(phi)), merged);
}

Value* Shadows::compute(Builder& builder, Instruction& instruction) const {
  Type* type = type_for(instruction.getType());
  Value* first = instruction.getOperand(0);
  const auto operand = [&](unsigned index) { return of(instruction.getOperand(index)); };
  const auto with = [&](Value* shadow, Value* chooser) {
    Value* origins = has_same_length(type, chooser->getType()) ? element_origins(builder, of(chooser))
                                                               : origin_in(builder, of(chooser));
    if (!type->isAggregateType()) return combine(builder, shadow, spread_elements(builder, origins, type));
    return builder.CreateSelect(builder.CreateIsNull(origins), shadow,
                                spread(builder, origins, instruction.getType()));
  };

  if (auto* operation = dyn_cast<BinaryOperator>(&instruction)) return of_arithmetic(builder, *operation);
  if (isa<FreezeInst, UnaryOperator, AddrSpaceCastInst>(instruction)) return operand(0);
  if (isa<TruncInst, ZExtInst, PtrToIntInst, IntToPtrInst>(instruction))
    return builder.CreateZExtOrTrunc(operand(0), type);
  if (isa<BitCastInst>(instruction) && CastInst::isBitCastable(operand(0)->getType(), type))
    return builder.CreateBitCast(operand(0), type);
  if (isa<SelectInst>(instruction))
    return with(builder.CreateSelect(builder.CreateFreeze(first), operand(1), operand(2)), first);
  if (isa<ExtractElementInst>(instruction)) {
    Value* index = instruction.getOperand(1);
    Value* element = builder.CreateExtractElement(operand(0), index);
    return with(isa<Constant>(index) ? element : builder.CreateFreeze(element), index);
  }
  if (isa<InsertElementInst>(instruction))
    return with(builder.CreateInsertElement(operand(0), operand(1), instruction.getOperand(2)),
                instruction.getOperand(2));
  if (auto* shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
    // The elements that the mask leaves out count as initialised.
    const ArrayRef<int> mask = shuffle->getShuffleMask();
    const auto taken =
        map_to_vector(mask, [&](int index) -> Constant* { return builder.getInt1(index >= 0); });
    const auto complete = map_to_vector(mask, [](int index) { return std::max(index, 0); });
    return builder.CreateSelect(ConstantVector::get(taken),
                                builder.CreateShuffleVector(operand(0), operand(1), complete),
                                Constant::getNullValue(type));
  }
  if (auto* member = dyn_cast<ExtractValueInst>(&instruction))
    return builder.CreateExtractValue(operand(0), member->getIndices());
  if (auto* member = dyn_cast<InsertValueInst>(&instruction))
    return builder.CreateInsertValue(operand(0), operand(1), member->getIndices());
  if (is_contained({Primitive::shuffle_32, Primitive::shuffle_64}, primitive_of(&instruction))) {
    Instruction* moved = builder.Insert(instruction.clone());
    moved->setOperand(0, operand(0));
    return with(moved, instruction.getOperand(1));
  }
  return of_any(builder, instruction);
}

Value* Shadows::of_arithmetic(Builder& builder, BinaryOperator& operation) const {
  Value* x = operation.getOperand(0);
  Value* y = operation.getOperand(1);
  Type* type = of(x)->getType();
  if (operation.isShift() && type == x->getType() && isPowerOf2_32(type->getScalarSizeInBits())) {
    Value* whole_bytes = builder.CreateAnd(builder.CreateFreeze(y), (type->getScalarSizeInBits() - 1) & ~7U);
    const bool is_left = operation.getOpcode() == Instruction::Shl;
    return combine(builder,
                   builder.CreateBinOp(is_left ? Instruction::Shl : Instruction::LShr, of(x), whole_bytes),
                   of(y));
  }
  const bool is_or = operation.getOpcode() == Instruction::Or;
  if (is_or || operation.getOpcode() == Instruction::And) {
    Value* from_x = unless_decided(builder, of(x), y, of(y), is_or);
    return combine(builder, from_x, unless_decided(builder, of(y), x, of(x), is_or));
  }
  return combine(builder, of(x), of(y));
}

Value* Shadows::of_any(Builder& builder, Instruction& instruction) const {
  Type* type = type_for(instruction.getType());
  Value* whole = builder.getInt8(0);
  Value* shadow = Constant::getNullValue(type);
  for (Value* operand : instruction.operand_values()) {
    if (!shadows_.contains(operand)) continue;
    if (!has_same_length(operand->getType(), type))
      whole = combine(builder, whole, origin_in(builder, of(operand)));
    else if (of(operand)->getType() == type)
      shadow = combine(builder, shadow, of(operand));
    else
      shadow =
          combine(builder, shadow, spread_elements(builder, element_origins(builder, of(operand)), type));
  }
  return combine(builder, shadow, spread(builder, whole, instruction.getType()));
}

}  // namespace weft
