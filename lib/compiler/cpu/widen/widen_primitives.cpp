#include <llvm/Analysis/VectorUtils.h>

#include "compiler/cpu/widen/widening.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

/// Returns the bases of an id that grows by `step` from each row to the next.
Wide rows_from(Widening& widening, const CallInst& call, Value* first, unsigned step) {
  Wide wide{.bases = {first}};
  for (unsigned row = 1; row < widening.base_count(widening.shape(&call)); ++row)
    wide.bases.push_back(
        widening.builder.CreateAdd(first, ConstantInt::get(call.getType(), row * step), "", true, true));
  return wide;
}

Value* agree(Widening& widening, Value* condition) {
  GangBuilder& builder = widening.builder;
  if (widening.shape(condition).varying) return builder.getFalse();
  Value* agreement = widening.holds(condition);
  for (unsigned row = 1; row < widening.base_count(widening.shape(condition)); ++row)
    agreement = builder.CreateAnd(
        agreement, builder.CreateICmpEQ(widening.base(condition, row), widening.base(condition)));
  return builder.CreateFreeze(agreement);
}

Value* agreed(Widening& widening, Value* condition) {
  return widening.shape(condition).varying ? widening.builder.getFalse() : widening.base(condition);
}

/// Returns the bits of the 32 lanes from lane `32 * word` on.
Value* ballot(Widening& widening, Value* predicate, unsigned word) {
  GangBuilder& builder = widening.builder;
  const unsigned width = builder.gang().width();
  if (32 * word >= width) return builder.getInt32(0);
  Value* lanes = builder.mask_and(widening.mask, widening.vector(predicate));
  if (width > 32) lanes = builder.CreateShuffleVector(lanes, createSequentialMask(32 * word, 32, 0));
  return builder.bits(lanes);
}

// Extracts one element for each lane. If the lane numbers turn out to be constants, InstCombine makes that
// one shuffle.
Wide shuffle(Widening& widening, Value* value, Value* lane) {
  GangBuilder& builder = widening.builder;
  if (widening.shape(value).uniform()) return {.bases = {widening.base(value)}};
  Value* source = builder.CreateFreeze(widening.vector(value));
  const auto pick = [&](ArrayRef<Value*> index) {
    return Values{
        builder.CreateExtractElement(source, builder.CreateAnd(index.front(), builder.gang().width() - 1))};
  };
  if (widening.shape(lane).uniform()) return {.bases = pick(widening.base(lane))};
  return {.parts = builder.for_all_lanes(builder.CreateFreeze(widening.vector(lane)), pick)};
}

}  // namespace

std::optional<Wide> widen_primitive(Widening& widening, CallInst& call) {
  GangBuilder& builder = widening.builder;
  switch (primitive_of(&call)) {
    case Primitive::local_id: return rows_from(widening, call, builder.Insert(call.clone()), 1);
    case Primitive::lane: return rows_from(widening, call, builder.getInt32(0), builder.gang().lanes);
    case Primitive::agree: return Wide{.bases = {agree(widening, call.getArgOperand(0))}};
    case Primitive::agreed: return Wide{.bases = {agreed(widening, call.getArgOperand(0))}};
    case Primitive::ballot:
      return Wide{.bases = {ballot(widening, call.getArgOperand(0),
                                   cast<ConstantInt>(call.getArgOperand(1))->getZExtValue())}};
    case Primitive::shuffle_32:
    case Primitive::shuffle_64: return shuffle(widening, call.getArgOperand(0), call.getArgOperand(1));
    case Primitive::sub_group_barrier: return Wide{};  // A gang's lanes always run in lockstep.
    default: return std::nullopt;
  }
}

}  // namespace weft
