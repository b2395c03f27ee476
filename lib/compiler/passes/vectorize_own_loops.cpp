#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/passes/passes.h"

namespace weft {

using namespace llvm;

namespace {

constexpr const char* is_vectorized = "llvm.loop.isvectorized";

/// LLVM's search for recurrences takes quadratic time, and so many would not fit the registers as vectors.
constexpr unsigned most_carried_values = 32;

/// LLVM 22's loop vectoriser crashes on such a reduction when it plans a scalar epilogue.
bool carries_extreme_with_nans(const PHINode& phi) {
  return any_of(phi.users(), [](const User* user) {
    const auto* call = dyn_cast<IntrinsicInst>(user);
    return call && is_contained({Intrinsic::minnum, Intrinsic::maxnum}, call->getIntrinsicID()) &&
           !(call->hasNoNaNs() && call->hasNoSignedZeros());
  });
}

size_t count_marked(const LoopInfo& loops) {
  return count_if(loops.getLoopsInPreorder(),
                  [](const Loop* loop) { return getBooleanLoopAttribute(loop, is_vectorized); });
}

}  // namespace

bool vectorize_own_loops(Function& item, Optimizer& optimizer) {
  size_t passed_over = 0;
  optimizer.with_analyses([&](FunctionAnalysisManager& analyses) {
    const LoopInfo& loops = analyses.getResult<LoopAnalysis>(item);
    for (Loop* loop : loops.getLoopsInPreorder()) {
      const auto carried = loop->getHeader()->phis();
      if (hasNItemsOrMore(carried, most_carried_values + 1) || any_of(carried, carries_extreme_with_nans))
        addStringMetadataToLoop(loop, is_vectorized, 1);
    }
    passed_over = count_marked(loops);
  });
  optimizer.run(item, "loop(loop-simplifycfg,indvars),loop-vectorize");
  return count_marked(LoopInfo(DominatorTree(item))) > passed_over;
}

}  // namespace weft
