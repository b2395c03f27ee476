#include "compiler/cpu/isa/estimates.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>

#include "compiler/ir/editing.h"
#include "compiler/ir/estimates.h"

namespace weft {

using namespace llvm;

namespace {

struct EstimateInstruction {
  bool is_fine;  ///< AVX-512's 14-bit estimates, which also take a pass-through operand and a mask.
  unsigned element_bits;
  unsigned lanes;
  Intrinsic::ID id;
};

/// Ordered from widest to narrowest, since the first match is used.
constexpr EstimateInstruction estimators[] = {
    {true, 32, 16, Intrinsic::x86_avx512_rsqrt14_ps_512}, {true, 32, 8, Intrinsic::x86_avx512_rsqrt14_ps_256},
    {true, 32, 4, Intrinsic::x86_avx512_rsqrt14_ps_128},  {true, 64, 8, Intrinsic::x86_avx512_rsqrt14_pd_512},
    {true, 64, 4, Intrinsic::x86_avx512_rsqrt14_pd_256},  {false, 32, 8, Intrinsic::x86_avx_rsqrt_ps_256},
    {false, 32, 4, Intrinsic::x86_sse_rsqrt_ps}};

/// Returns null if the level has no instruction for the elements of `x`.
Value* estimate(IRBuilderBase& builder, Value* x, const IsaLevel& level) {
  const auto* type = dyn_cast<FixedVectorType>(x->getType());
  const unsigned count = type ? type->getNumElements() : 1;
  const EstimateInstruction* estimator = find_if(estimators, [&](const EstimateInstruction& candidate) {
    return candidate.is_fine == level.floats.fine_estimates &&
           candidate.element_bits == x->getType()->getScalarSizeInBits() &&
           candidate.lanes * candidate.element_bits <= level.vectors.bits &&
           (count % candidate.lanes == 0 || candidate.lanes == 4);
  });
  if (estimator == std::end(estimators)) return nullptr;

  Value* vector = type ? x : builder.CreateVectorSplat(1, x);
  Value* all_lanes = Constant::getAllOnesValue(builder.getIntNTy(std::max(estimator->lanes, 8U)));
  SmallVector<Value*> pieces;
  for (unsigned first = 0; first < count; first += estimator->lanes) {
    SmallVector<int> lanes;  // The last piece repeats the last lane if it is short.
    for (unsigned i = 0; i < estimator->lanes; ++i)
      lanes.push_back(static_cast<int>(std::min(first + i, count - 1)));
    Value* piece = builder.CreateShuffleVector(vector, lanes);
    SmallVector<Value*> arguments{piece};
    if (estimator->is_fine) arguments.append({piece, all_lanes});
    pieces.push_back(builder.CreateIntrinsic(piece->getType(), estimator->id, arguments));
  }
  Value* all = pieces.size() == 1 ? pieces.front() : concatenateVectors(builder, pieces);
  if (!type) return builder.CreateExtractElement(all, uint64_t{0});
  return count % estimator->lanes == 0 ? all
                                       : builder.CreateShuffleVector(all, createSequentialMask(0, count, 0));
}

}  // namespace

void lower_x86_estimates(Function& function, const IsaLevel& level) {
  for (CallInst* call : find_all<CallInst>(function)) {
    if (!is_estimate(call)) continue;
    IRBuilder<> builder(call);
    if (Value* result = estimate(builder, call->getArgOperand(0), level)) replace(*call, result);
  }
}

}  // namespace weft
