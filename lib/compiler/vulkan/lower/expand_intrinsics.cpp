#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/ir/editing.h"
#include "compiler/ir/error.h"
#include "compiler/ir/estimates.h"
#include "compiler/simt/emit.h"
#include "compiler/vulkan/lower/native.h"
#include "compiler/vulkan/lower/passes.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

constexpr std::pair<Intrinsic::ID, GLSLstd450> glsl_intrinsics[] = {
    {Intrinsic::fabs, GLSLstd450FAbs},
    {Intrinsic::floor, GLSLstd450Floor},
    {Intrinsic::ceil, GLSLstd450Ceil},
    {Intrinsic::trunc, GLSLstd450Trunc},
    {Intrinsic::rint, GLSLstd450RoundEven},
    {Intrinsic::roundeven, GLSLstd450RoundEven},
    {Intrinsic::nearbyint, GLSLstd450RoundEven},
    {Intrinsic::sqrt, GLSLstd450Sqrt},
    {Intrinsic::fma, GLSLstd450Fma},
    {Intrinsic::fmuladd, GLSLstd450Fma},
    {Intrinsic::minnum, GLSLstd450NMin},
    {Intrinsic::maxnum, GLSLstd450NMax},
};

bool is_hint(const IntrinsicInst& call) {
  return call.getType()->isVoidTy() &&
         (call.isAssumeLikeIntrinsic() || call.getIntrinsicID() == Intrinsic::prefetch);
}

/// LLVM turns the masking of a sign bit into `fabs` or `fneg`, but SPIR-V's may flush a subnormal. So where
/// the result is used as bits, they become integer operations again.
void keep_sign_change_exact(BitCastInst& bits) {
  using namespace PatternMatch;
  Value* x = nullptr;
  const bool clears = match(bits.getOperand(0), m_FAbs(m_Value(x)));
  if (!clears && !match(bits.getOperand(0), m_FNeg(m_Value(x)))) return;
  IRBuilder<> builder(&bits);
  const APInt sign = APInt::getSignMask(x->getType()->getScalarSizeInBits());
  Value* integer =
      builder.CreateBitCast(x, x->getType()->getWithNewType(builder.getIntNTy(sign.getBitWidth())));
  replace(bits,
          builder.CreateBitCast(clears ? builder.CreateAnd(integer, ~sign) : builder.CreateXor(integer, sign),
                                bits.getType()));
}

/// Works on scalars and vectors alike, and on integers of any width.
class Expander {
 public:
  explicit Expander(IntrinsicInst& call)
      : call_(call),
        builder_(&call),
        x_(operand(0)),
        y_(operand(1)),
        type_(x_ ? x_->getType() : call.getType()),
        bits_(type_->getScalarSizeInBits()) {}

  Value* expand() {
    const Intrinsic::ID id = call_.getIntrinsicID();
    if (id == Intrinsic::fabs && bits_ == 16) return with_sign(Constant::getNullValue(type_));
    for (const auto& [intrinsic, function] : glsl_intrinsics)
      if (intrinsic == id) return emit_glsl(builder_, function, SmallVector<Value*>(call_.args()));
    if (const auto* choice = dyn_cast<MinMaxIntrinsic>(&call_))
      return builder_.CreateSelect(builder_.CreateICmp(choice->getPredicate(), x_, y_), x_, y_);
    if (auto* arithmetic = dyn_cast<BinaryOpIntrinsic>(&call_)) return checked(*arithmetic);
    switch (id) {
      case Intrinsic::expect:
      case Intrinsic::expect_with_probability:
      case Intrinsic::arithmetic_fence:
      case Intrinsic::canonicalize: return x_;
      case Intrinsic::ptrmask: {
        Value* cleared =
            builder_.CreateAnd(builder_.CreatePtrToInt(x_, y_->getType()), builder_.CreateNot(y_));
        return builder_.CreatePtrAdd(x_, builder_.CreateNeg(cleared));
      }
      case Intrinsic::copysign: return with_sign(y_);
      case Intrinsic::is_fpclass:
        return is_in_classes(static_cast<FPClassTest>(cast<ConstantInt>(y_)->getZExtValue()));
      case Intrinsic::abs: return builder_.CreateSelect(builder_.CreateIsNeg(x_), builder_.CreateNeg(x_), x_);
      case Intrinsic::scmp: return three_way(CmpInst::ICMP_SLT);
      case Intrinsic::ucmp: return three_way(CmpInst::ICMP_ULT);
      case Intrinsic::fshl: return funnel_shift(true);
      case Intrinsic::fshr: return funnel_shift(false);
      case Intrinsic::bswap: return swap_bytes();
      case Intrinsic::bitreverse: return reverse_bits();
      case Intrinsic::ctpop: return count_ones();
      case Intrinsic::ctlz: return count_zeros(/*leading=*/true);
      case Intrinsic::cttz: return count_zeros(/*leading=*/false);
      case Intrinsic::vector_reduce_add:
      case Intrinsic::vector_reduce_mul:
      case Intrinsic::vector_reduce_and:
      case Intrinsic::vector_reduce_or:
      case Intrinsic::vector_reduce_xor:
        return reduce(static_cast<Instruction::BinaryOps>(getArithmeticReductionInstruction(id)));
      default: throw ProgramError("Vulkan has nothing for " + call_.getCalledOperand()->getName().str());
    }
  }

 private:
  Value* operand(unsigned i) { return i < call_.arg_size() ? call_.getArgOperand(i) : nullptr; }
  Type* integers(unsigned bits) { return type_->getWithNewType(builder_.getIntNTy(bits)); }
  Value* number(const APInt& value) { return ConstantInt::get(integers(bits_), value); }
  Value* number(uint64_t value) { return ConstantInt::get(integers(bits_), value); }
  Value* as_integer(Value* real) { return builder_.CreateBitCast(real, integers(bits_)); }

  Value* with_sign(Value* sign) {
    const APInt mask = APInt::getSignMask(bits_);
    return builder_.CreateBitCast(builder_.CreateOr(builder_.CreateAnd(as_integer(x_), number(~mask)),
                                                    builder_.CreateAnd(as_integer(sign), number(mask))),
                                  type_);
  }

  /// Each class is a range of bit patterns.
  Value* is_in_classes(FPClassTest classes) {
    const fltSemantics& format = type_->getScalarType()->getFltSemantics();
    const APInt infinity = APFloat::getInf(format).bitcastToAPInt();
    const APInt sign = APInt::getSignMask(bits_);
    const APInt starts[] = {APInt(bits_, 0),
                            APInt(bits_, 1),
                            APFloat::getSmallestNormalized(format).bitcastToAPInt(),
                            infinity,
                            infinity + 1,
                            APFloat::getQNaN(format).bitcastToAPInt(),
                            sign};
    constexpr FPClassTest rising[] = {fcPosZero, fcPosSubnormal, fcPosNormal, fcPosInf, fcSNan, fcQNan};
    Value* result = Constant::getNullValue(call_.getType());
    for (const auto [i, positive] : enumerate(rising)) {
      for (const auto& [wanted, start] :
           {std::pair{positive, starts[i]}, {fneg(positive), starts[i] | sign}}) {
        if ((classes & wanted) == fcNone) continue;
        Value* distance = builder_.CreateSub(as_integer(x_), number(start));
        result =
            builder_.CreateOr(builder_.CreateICmpULT(distance, number(starts[i + 1] - starts[i])), result);
      }
    }
    return result;
  }

  Value* overflows(const BinaryOpIntrinsic& arithmetic, Value* wrapped) {
    const bool is_signed = arithmetic.isSigned();
    if (arithmetic.getBinaryOp() == Instruction::Mul) {
      const auto wide = [&](Value* value) {
        return builder_.CreateIntCast(value, integers(2 * bits_), is_signed);
      };
      return builder_.CreateICmpNE(builder_.CreateMul(wide(x_), wide(y_)), wide(wrapped));
    }
    const bool adds = arithmetic.getBinaryOp() == Instruction::Add;
    if (!is_signed) return builder_.CreateICmpULT(adds ? wrapped : x_, y_);
    return builder_.CreateIsNeg(
        builder_.CreateAnd(builder_.CreateXor(x_, wrapped), builder_.CreateXor(adds ? wrapped : x_, y_)));
  }

  /// Arithmetic that saturates, or reports overflow.
  Value* checked(BinaryOpIntrinsic& arithmetic) {
    Value* wrapped = builder_.CreateBinOp(arithmetic.getBinaryOp(), x_, y_);
    Value* overflow = overflows(arithmetic, wrapped);
    if (isa<WithOverflowInst>(arithmetic))
      return builder_.CreateInsertValue(
          builder_.CreateInsertValue(PoisonValue::get(call_.getType()), wrapped, 0), overflow, 1);
    Value* limit =
        arithmetic.isSigned()
            ? builder_.CreateXor(builder_.CreateAShr(x_, bits_ - 1), number(APInt::getSignedMaxValue(bits_)))
            : number(arithmetic.getBinaryOp() == Instruction::Add ? APInt::getAllOnes(bits_)
                                                                  : APInt(bits_, 0));
    return builder_.CreateSelect(overflow, limit, wrapped);
  }

  Value* three_way(CmpInst::Predicate less) {
    return builder_.CreateSub(builder_.CreateZExt(builder_.CreateICmp(less, y_, x_), call_.getType()),
                              builder_.CreateZExt(builder_.CreateICmp(less, x_, y_), call_.getType()));
  }

  Value* funnel_shift(bool left) {
    Value* distance = isPowerOf2_32(bits_) ? builder_.CreateAnd(operand(2), bits_ - 1)
                                           : builder_.CreateURem(operand(2), number(bits_));
    // The other half moves by the rest of the width. Unless that is known, it takes two steps, as it may be
    // all.
    const bool is_known = isa<Constant>(distance) && isKnownNonZero(distance, call_.getDataLayout());
    Value* rest = builder_.CreateSub(number(is_known ? bits_ : bits_ - 1), distance);
    const unsigned first = is_known ? 0 : 1;
    Value* high =
        left ? builder_.CreateShl(x_, distance) : builder_.CreateShl(builder_.CreateShl(x_, first), rest);
    return builder_.CreateOr(high, left ? builder_.CreateLShr(builder_.CreateLShr(y_, first), rest)
                                        : builder_.CreateLShr(y_, distance));
  }

  Value* swap_bytes() {
    Value* result = number(0);
    for (unsigned low = 0; low < bits_; low += 8)
      result = builder_.CreateOr(
          builder_.CreateShl(builder_.CreateAnd(builder_.CreateLShr(x_, low), 0xff), bits_ - 8 - low),
          result);
    return result;
  }

  // Vulkan's bit instructions take only words.
  unsigned word_count() const { return divideCeil(bits_, 32); }
  Value* word(unsigned i) {
    return builder_.CreateZExtOrTrunc(builder_.CreateLShr(x_, uint64_t{32} * i), integers(32));
  }
  Value* on_words(spv::Op opcode, Value* words) {
    return emit_for_elements(builder_, words, [&](ArrayRef<Value*> one) {
      return instruction(opcode, one).emit(builder_, builder_.getInt32Ty());
    });
  }

  Value* reverse_bits() {
    const unsigned padded = 32 * word_count();
    Value* result = Constant::getNullValue(integers(padded));
    for (unsigned i = 0; i < word_count(); ++i) {
      Value* reversed = builder_.CreateZExt(on_words(spv::Op::OpBitReverse, word(i)), integers(padded));
      result = builder_.CreateOr(builder_.CreateShl(reversed, padded - 32 * (i + 1)), result);
    }
    return builder_.CreateTrunc(builder_.CreateLShr(result, padded - bits_), type_);
  }

  Value* count_ones() {
    Value* count = Constant::getNullValue(integers(32));
    for (unsigned i = 0; i < word_count(); ++i)
      count = builder_.CreateAdd(on_words(spv::Op::OpBitCount, word(i)), count);
    return builder_.CreateZExtOrTrunc(count, type_);
  }

  /// The last nonzero word that it visits decides.
  Value* count_zeros(bool leading) {
    const auto constant = [&](unsigned value) { return ConstantInt::get(integers(32), value); };
    Value* count = constant(bits_);
    for (unsigned step = 0; step < word_count(); ++step) {
      const unsigned i = leading ? step : word_count() - 1 - step;
      Value* place = emit_glsl(builder_, leading ? GLSLstd450FindUMsb : GLSLstd450FindILsb, word(i));
      Value* zeros = leading ? builder_.CreateSub(constant(bits_ - 1 - 32 * i), place)
                             : builder_.CreateAdd(place, constant(32 * i));
      count = builder_.CreateSelect(builder_.CreateIsNull(word(i)), count, zeros);
    }
    return builder_.CreateZExtOrTrunc(count, type_);
  }

  Value* reduce(Instruction::BinaryOps operation) {
    Value* result = builder_.CreateExtractElement(x_, uint64_t{0});
    for (unsigned i = 1; i < cast<FixedVectorType>(type_)->getNumElements(); ++i)
      result = builder_.CreateBinOp(operation, result, builder_.CreateExtractElement(x_, i));
    return result;
  }

  IntrinsicInst& call_;
  IRBuilder<> builder_;
  Value* x_;
  Value* y_;
  Type* type_;  ///< Of the first operand.
  unsigned bits_;
};

}  // namespace

void expand_intrinsics(Function& entry) {
  for (BitCastInst* bits : find_all<BitCastInst>(entry)) keep_sign_change_exact(*bits);
  // An expansion may use other intrinsics.
  for (bool changed = true; changed;) {
    changed = false;
    for (Instruction* operation : find_all<Instruction>(entry)) {
      IRBuilder<> builder(operation);
      auto* call = dyn_cast<IntrinsicInst>(operation);
      if (call && is_hint(*call)) {
        call->eraseFromParent();
      } else if (call) {
        replace(*call, Expander(*call).expand());
        changed = true;
      } else if (is_estimate(operation)) {
        replace(*operation, emit_glsl(builder, GLSLstd450InverseSqrt, operation->getOperand(0)));
      } else if (operation->getOpcode() == Instruction::FNeg &&
                 operation->getType()->getScalarType()->isHalfTy()) {
        Value* bits = builder.CreateBitCast(operation->getOperand(0),
                                            operation->getType()->getWithNewType(builder.getInt16Ty()));
        replace(*operation, builder.CreateBitCast(builder.CreateXor(bits, 0x8000), operation->getType()));
      }
    }
  }
}

}  // namespace weft::vulkan
