#include "compiler/targets/estimates.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/passes/editing.h"

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

Value* estimate_register(IRBuilderBase& builder, Value* x, unsigned lanes, bool avx512) {
  if (!avx512)
    return builder.CreateIntrinsic(
        x->getType(), lanes == 8 ? Intrinsic::x86_avx_rsqrt_ps_256 : Intrinsic::x86_sse_rsqrt_ps, {x});
  const Intrinsic::ID narrow =
      lanes == 8 ? Intrinsic::x86_avx512_rsqrt14_ps_256 : Intrinsic::x86_avx512_rsqrt14_ps_128;
  Value* all_lanes = Constant::getAllOnesValue(builder.getIntNTy(std::max(lanes, 8U)));
  return builder.CreateIntrinsic(x->getType(), lanes == 16 ? Intrinsic::x86_avx512_rsqrt14_ps_512 : narrow,
                                 {x, x, all_lanes});
}

Value* estimate(IRBuilderBase& builder, Value* x, unsigned register_bits) {
  const auto* type = dyn_cast<FixedVectorType>(x->getType());
  const unsigned count = type ? type->getNumElements() : 1;
  const unsigned lanes = std::min(count, register_bits / 32);
  if (lanes < 4 || !isPowerOf2_32(count))
    return builder.CreateFDiv(ConstantFP::get(x->getType(), 1),
                              builder.CreateUnaryIntrinsic(Intrinsic::sqrt, x));

  SmallVector<Value*> pieces;
  for (unsigned first = 0; first < count; first += lanes) {
    Value* piece = builder.CreateShuffleVector(x, createSequentialMask(first, lanes, 0));
    pieces.push_back(estimate_register(builder, piece, lanes, register_bits == 512));
  }
  return pieces.size() == 1 ? pieces.front() : concatenateVectors(builder, pieces);
}

}  // namespace

void lower_estimates(Function& function, unsigned register_bits) {
  for (IntrinsicInst* call : find_all<IntrinsicInst>(function)) {
    Value* x = nullptr;
    if (!match(call, m_Intrinsic<Intrinsic::pow>(m_Value(x), m_SpecificFP(-0.5)))) continue;
    IRBuilder<> builder(call);
    replace(*call, estimate(builder, x, x->getType()->getScalarType()->isFloatTy() ? register_bits : 0));
  }
}

}  // namespace weft
