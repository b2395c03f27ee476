#include "compiler/cpu/analysis/shape.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// Larger strides count as varying. The bound keeps arithmetic on strides from overflowing.
constexpr int64_t largest_stride = int64_t{1} << 48;

/// An `and` that keeps at least this many low bits is treated as a truncation rather than a remainder.
constexpr unsigned truncation_bits = 24;

std::optional<int64_t> constant_of(const Value* value) {
  const auto* constant = dyn_cast<ConstantInt>(value);
  return constant ? constant->getValue().trySExtValue() : std::nullopt;
}

/// Infers the shape of one instruction.
class Inference {
 public:
  Inference(const Instruction& instruction, ShapeOf shape_of, const Gang& gang)
      : instruction_(instruction), shape_of_(shape_of), gang_(gang) {}

  Shape run() {
    bool strided = false;
    for (const Value* value : instruction_.operand_values()) {
      const Shape operand = shape_of_(value);
      if (operand.varying) return operand;
      strided |= operand.stride != 0;
      merged_.per_row |= operand.per_row;
      merged_.certainty = std::max(merged_.certainty, operand.certainty);
      merged_.signed_linear &= operand.signed_linear;
      merged_.unsigned_linear &= operand.unsigned_linear;
    }
    if (!strided && merged_.uniform()) return {};
    if (!bases_cannot_trap()) return Shape::of_varying();
    if (!instruction_.getType()->isIntOrPtrTy())
      return !strided && merged_.exact() ? with_stride(0) : Shape::of_varying();
    if (isa<FreezeInst>(instruction_)) return frozen();
    return strided ? from_strides() : with_stride(0);
  }

 private:
  Shape operand(unsigned index) const { return shape_of_(instruction_.getOperand(index)); }
  int64_t stride(unsigned index) const { return operand(index).stride; }
  std::optional<int64_t> constant(unsigned index) const {
    return constant_of(instruction_.getOperand(index));
  }
  /// Returns the difference between the first operand's values in the first and last lanes of a row.
  uint64_t span() const { return std::abs(stride(0)) * (gang_.lanes - 1); }

  // The base may be computed for an inactive lane, whose operands are arbitrary, so it must not be able to
  // trap.
  bool bases_cannot_trap() {
    if (!instruction_.isIntDivRem()) return isSafeToSpeculativelyExecute(&instruction_);
    if (reads_signed(instruction_) && constant(1).value_or(-1) == -1)
      lower_certainty(Certainty::unless_wrapping);
    return operand(1).uniform() && instruction_.getType()->isIntegerTy();
  }

  void lower_certainty(Certainty certainty) { merged_.certainty = std::max(merged_.certainty, certainty); }

  Shape with_stride(int64_t stride, bool no_signed_wrap = false, bool no_unsigned_wrap = false) const {
    Shape shape = merged_;
    shape.stride = stride;
    shape.signed_linear = stride == 0 || (merged_.signed_linear && no_signed_wrap);
    shape.unsigned_linear = stride == 0 || (merged_.unsigned_linear && no_unsigned_wrap);
    if (stride == 0) return shape;
    // The run-time test compares only a row's first and last lanes, so a row must not be able to wrap twice.
    const uint64_t bits = instruction_.getDataLayout().getTypeSizeInBits(instruction_.getType());
    const bool fits =
        bits <= 64 && std::abs(stride) < largest_stride && isIntN(bits, std::abs(stride) * gang_.lanes);
    return fits ? shape : Shape::of_varying();
  }

  Shape guessed(int64_t stride) {
    lower_certainty(Certainty::guess);
    return with_stride(stride);
  }

  Shape arithmetic(int64_t stride) const {
    return with_stride(stride, instruction_.hasNoSignedWrap(), instruction_.hasNoUnsignedWrap());
  }

  Shape scaled(int64_t stride, std::optional<int64_t> factor) const {
    int64_t product = 0;
    if (!factor || MulOverflow(stride, *factor, product) || !isInt<56>(product)) return Shape::of_varying();
    // `nuw` treats a negative factor as a huge positive one.
    return with_stride(product, instruction_.hasNoSignedWrap(),
                       instruction_.hasNoUnsignedWrap() && *factor >= 0);
  }

  std::optional<int64_t> shift_factor() const {
    const std::optional<int64_t> amount = constant(1);
    return amount && *amount >= 0 && *amount < 48 ? std::optional(int64_t{1} << *amount) : std::nullopt;
  }

  // No-wrap flags guarantee nothing after a freeze, which turns poison into an arbitrary value.
  Shape frozen() {
    if (merged_.certainty == Certainty::if_all_active) lower_certainty(Certainty::unless_wrapping);
    return with_stride(stride(0));
  }

  /// The rule for an extension or a right shift, which keeps a stride unless its operand wraps within the
  /// row.
  Shape unless_wrapping(int64_t stride) {
    const bool is_signed = reads_signed(instruction_);
    const bool promised = is_signed ? merged_.signed_linear : merged_.unsigned_linear;
    lower_certainty(promised ? Certainty::if_all_active : Certainty::unless_wrapping);
    merged_.signed_linear = merged_.unsigned_linear = true;
    return with_stride(stride, true, !is_signed || isa<ZExtInst>(instruction_));
  }

  Shape shifted_right() {
    if (stride(1) != 0) return Shape::of_varying();
    const std::optional<int64_t> factor = shift_factor();
    if (factor && stride(0) % *factor == 0) return unless_wrapping(stride(0) / *factor);
    return stepwise(factor, 0);
  }

  /// The rule for a quotient or remainder, which has a stride only between two multiples of the divisor.
  Shape stepwise(std::optional<int64_t> divisor, int64_t result_stride) {
    const bool always_steps = divisor && *divisor >= 0 && static_cast<uint64_t>(*divisor) <= span();
    return always_steps ? Shape::of_varying() : guessed(result_stride);
  }

  Shape masked() {
    const unsigned value = stride(0) != 0 ? 0 : 1;
    if (stride(1 - value) != 0 || stride(value) < 0) return Shape::of_varying();
    const Value* mask = instruction_.getOperand(1 - value);
    const auto* known = dyn_cast<ConstantInt>(mask);
    if (!known) {
      const bool clears_low_bits = match(mask, m_CombineOr(m_Neg(m_Value()), m_Shl(m_Value(), m_Value())));
      return guessed(clears_low_bits ? 0 : stride(value));
    }
    const unsigned moving_bits = Log2_64_Ceil(stride(value) * (gang_.lanes - 1) + 1);
    const unsigned kept_bits = known->getValue().countr_one();
    if (known->getValue().countr_zero() >= moving_bits) return guessed(0);
    if (kept_bits < moving_bits) return Shape::of_varying();
    lower_certainty(kept_bits >= truncation_bits ? Certainty::unless_wrapping : Certainty::guess);
    return with_stride(stride(value));
  }

  /// The rule for an `or` or `xor`, as in a butterfly's partner `id ^ distance`. Guesses that it changes only
  /// bits that are the same in the whole row.
  Shape with_high_bits_changed() {
    const unsigned value = stride(0) != 0 ? 0 : 1;
    const auto* known = dyn_cast<ConstantInt>(instruction_.getOperand(1 - value));
    const unsigned moving_bits = Log2_64_Ceil(std::abs(stride(value)) * (gang_.lanes - 1) + 1);
    if (stride(1 - value) != 0 || (known && known->getValue().countr_zero() < moving_bits))
      return Shape::of_varying();
    return guessed(stride(value));
  }

  /// The rule for a choice between two values. Guesses that the strided one is chosen, as within a clamp's
  /// range.
  Shape chosen(int64_t first, int64_t second) {
    if (first != 0 && second != 0 && first != second) return Shape::of_varying();
    return guessed(first != 0 ? first : second);
  }

  Shape selected() {
    if (stride(1) == stride(2)) return with_stride(stride(1), true, true);
    return chosen(stride(1), stride(2));
  }

  Shape address() const {
    const DataLayout& layout = instruction_.getDataLayout();
    int64_t total = stride(0);
    for (auto index = gep_type_begin(instruction_); index != gep_type_end(instruction_); ++index) {
      const int64_t index_stride = shape_of_(index.getOperand()).stride;
      if (index_stride == 0) continue;
      int64_t bytes = 0;
      if (index.getOperand()->getType() != layout.getIndexType(instruction_.getType()) ||
          MulOverflow(index_stride, static_cast<int64_t>(index.getSequentialElementStride(layout)), bytes) ||
          !isInt<56>(bytes))
        return Shape::of_varying();
      total += bytes;
    }
    return with_stride(total);
  }

  Shape converted() const {
    const bool keeps_bits = isa<AddrSpaceCastInst>(instruction_) ||
                            cast<CastInst>(instruction_).isNoopCast(instruction_.getDataLayout());
    return keeps_bits ? with_stride(stride(0)) : Shape::of_varying();
  }

  Shape from_strides() {
    switch (instruction_.getOpcode()) {
      case Instruction::Add: return arithmetic(stride(0) + stride(1));
      case Instruction::Sub: return arithmetic(stride(0) - stride(1));
      case Instruction::Mul:
        return constant(0) ? scaled(stride(1), constant(0)) : scaled(stride(0), constant(1));
      case Instruction::Shl: return scaled(stride(0), shift_factor());
      case Instruction::Trunc: return arithmetic(stride(0));
      case Instruction::Or:
        if (!cast<PossiblyDisjointInst>(instruction_).isDisjoint()) return with_high_bits_changed();
        return with_stride(stride(0) + stride(1), true, true);
      case Instruction::Xor:
        return constant(1) == -1 ? with_stride(-stride(0), true, true) : with_high_bits_changed();
      case Instruction::And: return masked();
      case Instruction::SExt:
      case Instruction::ZExt: return unless_wrapping(stride(0));
      case Instruction::AShr:
      case Instruction::LShr: return shifted_right();
      case Instruction::SDiv:
      case Instruction::UDiv: return stepwise(constant(1), 0);
      case Instruction::SRem:
      case Instruction::URem: return stepwise(constant(1), stride(0));
      case Instruction::ICmp:
        return instruction_.getOperand(0)->getType()->isIntegerTy() ? guessed(0) : Shape::of_varying();
      case Instruction::Select: return selected();
      case Instruction::GetElementPtr: return address();
      case Instruction::PtrToInt:
      case Instruction::IntToPtr:
      case Instruction::AddrSpaceCast: return converted();
      default: return isa<MinMaxIntrinsic>(instruction_) ? chosen(stride(0), stride(1)) : Shape::of_varying();
    }
  }

  const Instruction& instruction_;
  ShapeOf shape_of_;
  const Gang& gang_;
  Shape merged_;  ///< The properties that the result inherits from its operands.
};

}  // namespace

Shape join(const Shape& a, const Shape& b) {
  if (a.varying || b.varying || a.stride != b.stride) return Shape::of_varying();
  return {.stride = a.stride,
          .per_row = a.per_row || b.per_row,
          .certainty = std::max(a.certainty, b.certainty),
          .signed_linear = a.signed_linear && b.signed_linear,
          .unsigned_linear = a.unsigned_linear && b.unsigned_linear};
}

Shape infer_shape(const Instruction& instruction, ShapeOf shape_of, const Gang& gang) {
  return Inference(instruction, shape_of, gang).run();
}

bool reads_signed(const Instruction& instruction) {
  if (const auto* compare = dyn_cast<ICmpInst>(&instruction)) return compare->isSigned();
  if (const auto* extreme = dyn_cast<MinMaxIntrinsic>(&instruction)) return extreme->isSigned();
  switch (instruction.getOpcode()) {
    case Instruction::ZExt: return instruction.hasNonNeg();
    case Instruction::SExt:
    case Instruction::AShr:
    case Instruction::SDiv:
    case Instruction::SRem: return true;
    default: return false;
  }
}

}  // namespace weft
