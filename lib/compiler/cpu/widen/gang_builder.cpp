#include "compiler/cpu/widen/gang_builder.h"

#include <llvm/Analysis/VectorUtils.h>

#include "compiler/cpu/analysis/marks.h"
#include "compiler/ir/editing.h"

namespace weft {

using namespace llvm;

Type* addressable(Type* element) {
  if (!element->isIntegerTy()) return element;
  return IntegerType::get(element->getContext(),
                          std::max<uint64_t>(8, PowerOf2Ceil(element->getIntegerBitWidth())));
}

Value* GangBuilder::as_vector(Value* mask) {
  return mask ? mask : Constant::getAllOnesValue(wide(getInt1Ty()));
}

Value* GangBuilder::mask_and(Value* mask, Value* condition) {
  return mask ? CreateLogicalAnd(mask, condition) : condition;
}

Value* GangBuilder::bits(Value* mask) {
  return CreateZExt(CreateBitCast(mask, getIntNTy(length(mask))), getIntNTy(std::max(32U, length(mask))));
}

Value* GangBuilder::with_safe_lanes(Value* vector, Value* mask) {
  if (!mask) return vector;
  Value* first_active = CreateBinaryIntrinsic(Intrinsic::cttz, bits(mask), getTrue());
  return CreateSelect(mask, vector, splat(CreateExtractElement(vector, first_active)));
}

Value* GangBuilder::row(Value* vector, unsigned index) {
  if (!vector || gang_.rows == 1) return vector;
  return CreateShuffleVector(vector, createSequentialMask(index * gang_.lanes, gang_.lanes, 0));
}

Value* GangBuilder::concatenate(ArrayRef<Value*> vectors) {
  return vectors.size() == 1 ? vectors.front() : concatenateVectors(*this, vectors);
}

Values GangBuilder::choose(Value* condition, function_ref<Values()> if_true,
                           function_ref<Values()> if_false) {
  if (const auto* known = dyn_cast<ConstantInt>(condition)) return known->isOne() ? if_true() : if_false();
  BasicBlock* true_block = add_block(*this, "usual");
  BasicBlock* false_block = add_block(*this, "otherwise");
  CreateCondBr(condition, true_block, false_block);
  SetInsertPoint(true_block);
  const Values true_values = if_true();
  true_block = GetInsertBlock();
  SetInsertPoint(false_block);
  const Values false_values = if_false();
  false_block = GetInsertBlock();

  SetInsertPoint(add_block(*this, "chosen"));
  BranchInst::Create(GetInsertBlock(), true_block);
  BranchInst::Create(GetInsertBlock(), false_block);
  Values results;
  for (auto [true_value, false_value] : zip_equal(true_values, false_values)) {
    PHINode* phi = CreatePHI(true_value->getType(), 2);
    phi->addIncoming(true_value, true_block);
    phi->addIncoming(false_value, false_block);
    results.push_back(phi);
  }
  return results;
}

Values GangBuilder::for_all_lanes(ArrayRef<Value*> inputs, LaneBody body) {
  const unsigned lanes = inputs.empty() ? gang_.width() : length(inputs.front());
  Values results;
  for (unsigned lane = 0; lane < lanes; ++lane) {
    Values scalars;
    for (Value* input : inputs) scalars.push_back(CreateExtractElement(input, lane));
    for (auto [index, scalar] : enumerate(body(scalars))) {
      if (lane == 0) results.push_back(PoisonValue::get(FixedVectorType::get(scalar->getType(), lanes)));
      results[index] = CreateInsertElement(results[index], scalar, lane);
    }
  }
  return results;
}

Value* GangBuilder::temporary(unsigned index, Type* vector) {
  AllocaInst*& memory = temporaries_[{index, vector}];
  if (!memory) {
    memory = allocate(*GetInsertBlock()->getParent(), vector, "lanes");
    mark(*memory, marks::shared);
  }
  return memory;
}

std::function<Value*(unsigned)> GangBuilder::through_memory(Value* vector) {
  Value* memory = temporary(0, vector->getType());
  Type* element = vector->getType()->getScalarType();
  CreateAlignedStore(vector, memory, Align(1), /*isVolatile=*/true);
  return [=, this](unsigned lane) {
    return CreateAlignedLoad(element, CreateConstGEP1_32(element, memory, lane), Align(1),
                             /*isVolatile=*/true);
  };
}

Values GangBuilder::for_active_lanes(Value* mask, ArrayRef<Value*> inputs, LaneBody body) {
  mask = as_vector(mask);
  const auto vector_of = [&](Type* element) { return FixedVectorType::get(element, length(mask)); };
  const auto lane_type = [](const Value* value) { return addressable(value->getType()->getScalarType()); };
  for (auto [index, input] : enumerate(inputs))
    CreateAlignedStore(CreateZExt(input, vector_of(lane_type(input))),
                       temporary(index, vector_of(lane_type(input))), Align(1));

  Value* active = bits(mask);
  BasicBlock* before = GetInsertBlock();
  BasicBlock* loop = add_block(*this, "lane");
  BasicBlock* after = add_block(*this, "lane.end");
  CreateCondBr(CreateIsNull(active), after, loop);
  SetInsertPoint(loop);
  PHINode* remaining = CreatePHI(active->getType(), 2, "remaining");
  remaining->addIncoming(active, before);
  Value* lane = CreateBinaryIntrinsic(Intrinsic::cttz, remaining, getTrue());
  const auto address = [&](unsigned index, Type* type) {
    return CreateInBoundsGEP(type, temporary(index, vector_of(type)), lane);
  };

  Values scalars;
  for (auto [index, input] : enumerate(inputs)) {
    Value* stored = CreateAlignedLoad(lane_type(input), address(index, lane_type(input)), Align(1));
    scalars.push_back(CreateTrunc(stored, input->getType()->getScalarType()));
  }
  Values results = body(scalars);
  for (auto [index, scalar] : enumerate(results))
    CreateAlignedStore(CreateZExt(scalar, lane_type(scalar)),
                       address(inputs.size() + index, lane_type(scalar)), Align(1));
  Value* rest = CreateAnd(remaining, CreateSub(remaining, ConstantInt::get(active->getType(), 1)));
  remaining->addIncoming(rest, GetInsertBlock());
  CreateCondBr(CreateIsNull(rest), after, loop);

  SetInsertPoint(after);
  for (auto [index, result] : enumerate(results)) {
    Type* type = lane_type(result);
    Value* stored =
        CreateAlignedLoad(vector_of(type), temporary(inputs.size() + index, vector_of(type)), Align(1));
    result = CreateTrunc(stored, vector_of(result->getType()));
  }
  return results;
}

}  // namespace weft
