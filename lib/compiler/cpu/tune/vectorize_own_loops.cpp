#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/cpu/tune/passes.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/estimates.h"

namespace weft {

using namespace llvm;

namespace {

constexpr const char* is_vectorized = "llvm.loop.isvectorized";

/// Loops with more phis stay scalar: LLVM's search for recurrences is quadratic, and the vectors would spill.
constexpr unsigned most_carried_values = 32;

/// True for a minimum or maximum reduction that must handle NaNs. LLVM 22's loop vectoriser crashes on one
/// when it plans a scalar epilogue.
bool carries_extreme_with_nans(const PHINode& phi) {
  return any_of(phi.users(), [](const User* user) {
    const auto* call = dyn_cast<IntrinsicInst>(user);
    return call && is_contained({Intrinsic::minnum, Intrinsic::maxnum}, call->getIntrinsicID()) &&
           !(call->hasNoNaNs() && call->hasNoSignedZeros());
  });
}

/// True if the loop extends an induction variable from a width other than 32 bits, as `k & 7` does from 3.
///
/// LLVM 22's loop vectoriser tests at run time that each extended induction variable does not wrap. But it
/// omits the test for a narrow one if it has one for a wider one, and then walks on past the wrap.
bool extends_induction_from_odd_width(const Loop& loop, ScalarEvolution& evolution) {
  const auto is_induction = [&](const SCEV* term) {
    if (const auto* recurrence = dyn_cast<SCEVAddRecExpr>(term)) return recurrence->getLoop() == &loop;
    const auto* unknown = dyn_cast<SCEVUnknown>(term);
    const auto* phi = unknown ? dyn_cast<PHINode>(unknown->getValue()) : nullptr;
    return phi != nullptr && phi->getParent() == loop.getHeader();
  };
  const auto is_odd_extension = [&](const SCEV* term) {
    if (!isa<SCEVZeroExtendExpr, SCEVSignExtendExpr>(term)) return false;
    const SCEV* narrow = term->operands().front();
    return !narrow->getType()->isIntegerTy(32) && SCEVExprContains(narrow, is_induction);
  };
  return any_of(loop.blocks(), [&](BasicBlock* block) {
    return any_of(*block, [&](Instruction& value) {
      return evolution.isSCEVable(value.getType()) &&
             SCEVExprContains(evolution.getSCEV(&value), is_odd_extension);
    });
  });
}

bool must_stay_scalar(const Loop& loop, ScalarEvolution& evolution) {
  const auto carried = loop.getHeader()->phis();
  return hasNItemsOrMore(carried, most_carried_values + 1) || any_of(carried, carries_extreme_with_nans) ||
         extends_induction_from_odd_width(loop, evolution);
}

/// Lists the estimate's vector forms in the attribute where LLVM's loop vectoriser looks for them.
void declare_vector_variants(CallInst& estimate) {
  SmallVector<std::string> variants;
  for (const unsigned lanes : {2, 4, 8, 16}) {
    const Function& variant =
        declare_estimate(*estimate.getModule(), FixedVectorType::get(estimate.getType(), lanes));
    variants.push_back(("_ZGV_LLVM_N" + Twine(lanes) + "v_" + estimate.getCalledOperand()->getName() + "(" +
                        variant.getName() + ")")
                           .str());
  }
  estimate.addFnAttr(
      Attribute::get(estimate.getContext(), "vector-function-abi-variant", join(variants, ",")));
}

}  // namespace

bool vectorize_own_loops(Function& item, Optimizer& optimizer) {
  optimizer.run(item, "loop(loop-simplifycfg,indvars)");
  optimizer.with_analyses([&](FunctionAnalysisManager& analyses) {
    const LoopInfo& loops = analyses.getResult<LoopAnalysis>(item);
    ScalarEvolution& evolution = analyses.getResult<ScalarEvolutionAnalysis>(item);
    for (Loop* loop : loops.getLoopsInPreorder()) {
      if (must_stay_scalar(*loop, evolution)) addStringMetadataToLoop(loop, is_vectorized, 1);
      // The later passes know only vectors of a fixed length.
      addStringMetadataToLoop(loop, "llvm.loop.vectorize.scalable.enable", 0);
    }
  });
  for (CallInst* call : find_all<CallInst>(item))
    if (is_estimate(call) && !call->getType()->isVectorTy()) declare_vector_variants(*call);
  return optimizer.run(item, "loop-vectorize");
}

}  // namespace weft
