#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/ir/optimizer.h"
#include "compiler/simt/passes.h"

namespace weft {

using namespace llvm;

namespace {

constexpr unsigned max_unrolled_size = 400;
constexpr unsigned most_copies = 16;
/// A smaller count if iterations may be left over: those run one by one, and a warp waits for the lane with
/// the most.
constexpr unsigned most_copies_with_remainder = 4;

unsigned copies_for(const Loop& loop, ScalarEvolution& evolution) {
  unsigned size = 0;
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& instruction : *block) {
      const auto* call = dyn_cast<CallInst>(&instruction);
      if (call && call->isConvergent()) return 1;
      const auto* vector = dyn_cast<FixedVectorType>(instruction.getType());
      if (isa<BinaryOperator>(instruction) || call) size += vector ? vector->getNumElements() : 1;
      if (instruction.mayReadOrWriteMemory()) ++size;
    }
  }
  if (isa<SCEVCouldNotCompute>(evolution.getBackedgeTakenCount(&loop))) return 1;
  const unsigned multiple = evolution.getSmallConstantTripMultiple(&loop);
  const unsigned wanted = std::clamp(multiple & -multiple, most_copies_with_remainder, most_copies);
  return std::min(wanted, bit_floor(max_unrolled_size / std::max(size, 1U)));
}

/// LLVM would mark the unrolled loop as not to be unrolled again. The driver's compiler can put wider copies
/// before it, which leave no more iterations over.
void allow_more_unrolling(Loop& loop) {
  LLVMContext& context = loop.getHeader()->getContext();
  MDNode* keep = MDNode::get(context, MDString::get(context, "llvm.loop.unroll.runtime.disable"));
  MDNode* followup =
      MDNode::get(context, {MDString::get(context, "llvm.loop.unroll.followup_unrolled"), keep});
  loop.setLoopID(makePostTransformationMetadata(context, loop.getLoopID(), {}, followup));
}

}  // namespace

void choose_unroll_counts(Function& item, Optimizer& optimizer) {
  optimizer.with_analyses([&](FunctionAnalysisManager& analyses) {
    const LoopInfo& loops = analyses.getResult<LoopAnalysis>(item);
    if (loops.empty()) return;
    ScalarEvolution& evolution = analyses.getResult<ScalarEvolutionAnalysis>(item);
    for (Loop* loop : loops.getLoopsInPreorder()) {
      if (!loop->isInnermost() || hasUnrollTransformation(loop) != TM_Unspecified) continue;
      const unsigned copies = copies_for(*loop, evolution);
      if (copies <= 1) continue;
      addStringMetadataToLoop(loop, "llvm.loop.unroll.count", copies);
      if (evolution.getSmallConstantTripMultiple(loop) % copies != 0) allow_more_unrolling(*loop);
    }
  });
}

}  // namespace weft
