#include "compiler/cpu/isa/estimates.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/editing.h"

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

struct EstimateInstruction {
  bool avx512;
  unsigned element_bits;
  unsigned lanes;
  Intrinsic::ID id;
};

/// The widest first.
constexpr EstimateInstruction estimators[] = {
    {true, 32, 16, Intrinsic::x86_avx512_rsqrt14_ps_512}, {true, 32, 8, Intrinsic::x86_avx512_rsqrt14_ps_256},
    {true, 32, 4, Intrinsic::x86_avx512_rsqrt14_ps_128},  {true, 64, 8, Intrinsic::x86_avx512_rsqrt14_pd_512},
    {true, 64, 4, Intrinsic::x86_avx512_rsqrt14_pd_256},  {false, 32, 8, Intrinsic::x86_avx_rsqrt_ps_256},
    {false, 32, 4, Intrinsic::x86_sse_rsqrt_ps}};

Value* estimate(IRBuilderBase& builder, Value* x, unsigned register_bits) {
  const auto* type = dyn_cast<FixedVectorType>(x->getType());
  const unsigned count = type ? type->getNumElements() : 1;
  const EstimateInstruction* estimator = find_if(estimators, [&](const EstimateInstruction& candidate) {
    return candidate.avx512 == (register_bits == 512) &&
           candidate.element_bits == x->getType()->getScalarSizeInBits() &&
           candidate.lanes * candidate.element_bits <= register_bits && count % candidate.lanes == 0;
  });
  if (estimator == std::end(estimators))
    return builder.CreateFDiv(ConstantFP::get(x->getType(), 1),
                              builder.CreateUnaryIntrinsic(Intrinsic::sqrt, x));

  Value* all_lanes = Constant::getAllOnesValue(builder.getIntNTy(std::max(estimator->lanes, 8U)));
  SmallVector<Value*> pieces;
  for (unsigned first = 0; first < count; first += estimator->lanes) {
    Value* piece = builder.CreateShuffleVector(x, createSequentialMask(first, estimator->lanes, 0));
    SmallVector<Value*> arguments{piece};
    if (estimator->avx512) arguments.append({piece, all_lanes});
    pieces.push_back(builder.CreateIntrinsic(piece->getType(), estimator->id, arguments));
  }
  return pieces.size() == 1 ? pieces.front() : concatenateVectors(builder, pieces);
}

}  // namespace

void lower_estimates(Function& function, unsigned register_bits) {
  for (IntrinsicInst* call : find_all<IntrinsicInst>(function)) {
    Value* x = nullptr;
    if (!match(call, m_Intrinsic<Intrinsic::pow>(m_Value(x), m_SpecificFP(-0.5)))) continue;
    IRBuilder<> builder(call);
    replace(*call, estimate(builder, x, register_bits));
  }
}

}  // namespace weft
