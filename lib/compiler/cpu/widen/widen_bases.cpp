// The scalar half of widening, for one row. An instruction's base is the same instruction applied to its
// operands' bases. If shape.cpp could not prove a stride, a test on the row's first and last lanes tells
// whether it holds.
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/cpu/widen/widening.h"

namespace weft {

using namespace llvm;

namespace {

class Row {
 public:
  Row(Widening& widening, Instruction& instruction, unsigned row)
      : widening_(widening),
        builder_(widening.builder),
        instruction_(instruction),
        row_(row),
        last_lane_(builder_.gang().lanes - 1) {}

  Value* base() {
    if (auto* load = dyn_cast<LoadInst>(&instruction_); load && widening_.mask) return load_if_active(*load);
    return in_lane(0);
  }

  /// Emits the test that the row has its stride, given that the operands have theirs.
  Value* holds(Value* base) {
    const bool strided =
        any_of(instruction_.operand_values(), [&](Value* v) { return widening_.shape(v).stride != 0; });
    Value* valid = divides_signed() ? builder_.CreateNot(divisor_is_minus_one()) : builder_.getTrue();
    if (!strided) return valid;
    switch (instruction_.getOpcode()) {
      case Instruction::SExt:
      case Instruction::ZExt: return operands_do_not_wrap();
      case Instruction::Select: return picks_strided_value();
      case Instruction::And: return both(mask_treats_lanes_alike(), ends_are_a_stride_apart(base));
      case Instruction::Or:
      case Instruction::Xor: return is_arithmetic() ? valid : changes_only_high_bits();
      case Instruction::ICmp:
        if (cast<ICmpInst>(instruction_).isEquality())
          return both(operands_do_not_wrap(), ends_compare_alike());
        [[fallthrough]];
      case Instruction::AShr:
      case Instruction::LShr:
      case Instruction::SDiv:
      case Instruction::UDiv:
      case Instruction::SRem:
      case Instruction::URem:
      case Instruction::Call: return both(valid, both(operands_do_not_wrap(), ends_are_a_stride_apart(base)));
      default: return valid;
    }
  }

 private:
  Value* operand(unsigned index, unsigned lane = 0) {
    return widening_.in_lane(instruction_.getOperand(index), row_, lane);
  }
  int64_t operand_stride(unsigned index) const {
    return widening_.shape(instruction_.getOperand(index)).stride;
  }
  Value* both(Value* a, Value* b) { return builder_.CreateAnd(a, b); }

  bool divides_signed() const { return instruction_.isIntDivRem() && reads_signed(instruction_); }
  Value* divisor_is_minus_one() {
    return builder_.CreateICmpEQ(operand(1), Constant::getAllOnesValue(instruction_.getType()));
  }

  /// Emits the instruction for one lane. That lane may be inactive, so the instruction's flags may not hold
  /// for it. Flags such as `nneg` and `disjoint` instead select an operation that gives the stride for the
  /// active lanes.
  Value* in_lane(unsigned lane) {
    if (isa<ZExtInst>(instruction_) && instruction_.hasNonNeg())
      return builder_.CreateSExt(operand(0, lane), instruction_.getType());
    const auto* disjoint = dyn_cast<PossiblyDisjointInst>(&instruction_);
    if (disjoint && disjoint->isDisjoint() && widening_.shape(&instruction_).stride != 0)
      return builder_.CreateAdd(operand(0, lane), operand(1, lane));

    Instruction* copy = instruction_.clone();
    for (Use& use : copy->operands()) use = operand(use.getOperandNo(), lane);
    copy->dropPoisonGeneratingAnnotations();
    copy->dropUBImplyingAttrsAndMetadata();
    if (isa<FPMathOperator>(copy)) copy->copyFastMathFlags(&instruction_);
    // `nsw` lets LLVM widen induction variables to 64 bits. It holds for the base if the first lane uses the
    // value.
    if (isa<OverflowingBinaryOperator>(copy) && !widening_.mask && widening_.shape(&instruction_).exact() &&
        !widening_.may_be_ignored(instruction_))
      copy->setHasNoSignedWrap(instruction_.hasNoSignedWrap());
    if (divides_signed())
      copy->setOperand(
          1, builder_.CreateSelect(divisor_is_minus_one(), ConstantInt::get(copy->getType(), 1), operand(1)));
    return builder_.Insert(copy, instruction_.getName());
  }

  Value* load_if_active(LoadInst& load) {
    return builder_
        .choose(
            builder_.any(builder_.row(widening_.mask, row_)), [&] { return Values{in_lane(0)}; },
            [&] { return Values{Constant::getNullValue(load.getType())}; })
        .front();
  }

  Value* operands_do_not_wrap() {
    Value* result = builder_.getTrue();
    for (unsigned index = 0; index < instruction_.getNumOperands(); ++index) {
      if (operand_stride(index) == 0) continue;
      const auto order = operand_stride(index) > 0 ? CmpInst::ICMP_ULT : CmpInst::ICMP_UGT;
      const auto predicate = reads_signed(instruction_) ? ICmpInst::getSignedPredicate(order) : order;
      result = both(result, builder_.CreateICmp(predicate, operand(index), operand(index, last_lane_)));
    }
    return result;
  }

  /// Tests that the last lane is where the stride predicts. For a monotonic operation, all other lanes then
  /// are too.
  Value* ends_are_a_stride_apart(Value* base) {
    const int64_t span = widening_.shape(&instruction_).stride * last_lane_;
    Value* expected = builder_.CreateAdd(base, ConstantInt::getSigned(base->getType(), span));
    return builder_.CreateICmpEQ(in_lane(last_lane_), expected);
  }

  /// Tests that two strided values compare alike in the first and last lanes, and therefore in all lanes.
  Value* ends_compare_alike() {
    const auto alike = [&](CmpInst::Predicate order) {
      Value* first = builder_.CreateICmp(order, operand(0), operand(1));
      return builder_.CreateICmpEQ(
          first, builder_.CreateICmp(order, operand(0, last_lane_), operand(1, last_lane_)));
    };
    Value* below = alike(CmpInst::ICMP_ULT);
    return both(below, alike(CmpInst::ICMP_UGT));
  }

  /// Tests that the `and` keeps all the bits that change within a row, or clears them all.
  Value* mask_treats_lanes_alike() {
    const unsigned strided = operand_stride(0) != 0 ? 0 : 1;
    Constant* moving =
        ConstantInt::get(instruction_.getType(), PowerOf2Ceil(operand_stride(strided) * last_lane_ + 1) - 1);
    Value* kept = builder_.CreateAnd(operand(1 - strided), moving);
    return widening_.shape(&instruction_).stride == 0 ? builder_.CreateIsNull(kept)
                                                      : builder_.CreateICmpEQ(kept, moving);
  }

  /// True for an `or` that is a sum, and an `xor` that is a negation.
  bool is_arithmetic() const {
    using namespace PatternMatch;
    return match(&instruction_,
                 m_CombineOr(m_DisjointOr(m_Value(), m_Value()), m_Xor(m_Value(), m_AllOnes())));
  }

  /// Tests that the other operand's lowest set bit is above all the bits that change within the row.
  Value* changes_only_high_bits() {
    const unsigned strided = operand_stride(0) != 0 ? 0 : 1;
    Value* bits = operand(1 - strided);
    Value* below = builder_.CreateAdd(bits, Constant::getAllOnesValue(bits->getType()));
    below = builder_.CreateAnd(below, builder_.CreateNot(bits));
    Value* first = operand(strided);
    return builder_.CreateICmpULE(builder_.CreateXor(first, operand(strided, last_lane_)), below);
  }

  Value* picks_strided_value() {
    if (operand_stride(1) == operand_stride(2)) return builder_.getTrue();
    return operand_stride(1) != 0 ? operand(0) : builder_.CreateNot(operand(0));
  }

  Widening& widening_;
  GangBuilder& builder_;
  Instruction& instruction_;
  unsigned row_;
  unsigned last_lane_;
};

Value* copy_uniform(Widening& widening, const Instruction& instruction) {
  Instruction* copy = instruction.clone();
  for (Use& use : copy->operands()) use = widening.base(use);
  return widening.builder.Insert(copy, instruction.getName());
}

}  // namespace

Wide widen_bases(Widening& widening, Instruction& instruction) {
  const Shape shape = widening.shape(&instruction);
  if (shape.uniform()) return {.bases = {copy_uniform(widening, instruction)}};

  GangBuilder& builder = widening.builder;
  Wide wide;
  const auto require = [&](Value* condition) {
    if (!wide.holds || wide.holds == builder.getTrue())
      wide.holds = condition;
    else if (condition != builder.getTrue())
      wide.holds = builder.CreateAnd(wide.holds, condition);
  };
  for (unsigned index = 0; index < widening.base_count(shape); ++index) {
    Row row(widening, instruction, index);
    wide.bases.push_back(row.base());
    if (!shape.exact()) require(row.holds(wide.bases.back()));
  }
  if (!shape.exact())
    for (Value* operand : instruction.operand_values()) require(widening.holds(operand));
  return wide;
}

}  // namespace weft
