#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include "compiler/cpu/analysis/divergence.h"
#include "compiler/cpu/analysis/scattered.h"
#include "compiler/cpu/analysis/walks.h"
#include "compiler/cpu/plan/cost.h"
#include "compiler/cpu/plan/passes.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/llvm_compat.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

constexpr unsigned unroll_count = 4;
/// In longer loops, the gathers are too small a part of the work to matter.
constexpr size_t most_loop_instructions = 70;
constexpr size_t most_unrolled_loops = 8;

struct RowLoop {
  Loop* loop;
  SmallVector<std::pair<Instruction*, Walk>> accesses;
};

/// True if the trip count is not loaded per work-item. With uneven trip counts most lanes would idle twice:
/// in the unrolled loop, and again in its remainder.
bool has_uniform_trip_count(const Loop& loop, ScalarEvolution& evolution, const Divergence& divergence) {
  const SCEV* rounds = evolution.getBackedgeTakenCount(&loop);
  return !isa<SCEVCouldNotCompute>(rounds) && !SCEVExprContains(rounds, [&](const SCEV* part) {
    const auto* unknown = dyn_cast<SCEVUnknown>(part);
    return unknown && isa<LoadInst, PHINode>(unknown->getValue()) &&
           divergence.shape(unknown->getValue()).varying;
  });
}

RowLoop find_row_walks(Loop& loop, ScalarEvolution& evolution, const Divergence& divergence,
                       bool small_buffers) {
  RowLoop found{&loop};
  if (loop.getNumBlocks() != 2 || !loop.isLoopExiting(loop.getHeader()) ||
      loop.getHeader()->size() > most_loop_instructions)
    return found;
  for (Instruction& instruction : *loop.getHeader()) {
    if (is_collective(primitive_of(&instruction)) || instruction.isAtomic()) return {&loop};
    if (!is_scattered_scalar(instruction, divergence)) continue;
    Value* address = getLoadStorePointerOperand(&instruction);
    const bool is_small = getLoadStoreAddressSpace(&instruction) == local_space ||
                          (small_buffers && isa<Argument>(getUnderlyingObject(address)));
    const std::optional<Walk> walk = walk_of(*address, loop, evolution, is_small);
    const auto* step = walk ? dyn_cast<SCEVConstant>(walk->step) : nullptr;
    if (step && step->getAPInt() == getLoadStoreType(&instruction)->getScalarSizeInBits() / 8)
      found.accesses.emplace_back(&instruction, *walk);
  }
  return found.accesses.empty() || has_uniform_trip_count(loop, evolution, divergence) ? found
                                                                                       : RowLoop{&loop};
}

/// Rewrites each address as the row's loop-invariant start plus a uniform counter.
void count_from_row_starts(const RowLoop& rows, ScalarEvolution& evolution) {
  BasicBlock* body = rows.loop->getHeader();
  BasicBlock* before = rows.loop->getLoopPreheader();
  IRBuilder<> builder(body, body->begin());
  PHINode* column = builder.CreatePHI(size_type(builder), 2, "column");
  column->addIncoming(ConstantInt::get(column->getType(), 0), before);
  builder.SetInsertPoint(body->getTerminator());
  column->addIncoming(builder.CreateNSWAdd(column, ConstantInt::get(column->getType(), 1)),
                      rows.loop->getLoopLatch());
  SmallDenseMap<const SCEV*, Value*> starts;
  for (const auto& [access, walk] : rows.accesses) {
    Value*& start = starts[walk.start];
    if (!start) start = expand_before(*before->getTerminator(), walk.start, evolution);
    builder.SetInsertPoint(access);
    access->setOperand(isa<LoadInst>(access) ? 0 : 1,
                       builder.CreateGEP(getLoadStoreType(access), start, column));
  }
}

void unroll_with_remainder(Loop& loop, FunctionAnalysisManager& analyses) {
  Function& item = *loop.getHeader()->getParent();
  UnrollLoopOptions options{};
  options.Count = unroll_count;
  options.Runtime = options.AllowExpensiveTripCount = options.ForgetAllSCEV = true;
  OptimizationRemarkEmitter unread(&item);
  Loop* remainder = nullptr;
  UnrollLoop(&loop, options, &analyses.getResult<LoopAnalysis>(item),
             &analyses.getResult<ScalarEvolutionAnalysis>(item),
             &analyses.getResult<DominatorTreeAnalysis>(item), &analyses.getResult<AssumptionAnalysis>(item),
             &analyses.getResult<TargetIRAnalysis>(item), &unread, /*PreserveLCSSA=*/true, &remainder);
  if (remainder) mark_as_remainder(*remainder);
}

}  // namespace

bool unroll_row_walks(Function& item, const Gang& gang, bool small_buffers, Optimizer& optimizer) {
  bool changed = false;
  optimizer.with_analyses([&](FunctionAnalysisManager& analyses) {
    LoopInfo& loops = analyses.getResult<LoopAnalysis>(item);
    if (loops.empty()) return;
    auto& evolution = analyses.getResult<ScalarEvolutionAnalysis>(item);
    const Divergence divergence = Divergence::within_gang(item, gang);
    SmallVector<RowLoop> found;
    for (Loop* loop : loops.getLoopsInPreorder()) {
      RowLoop rows = find_row_walks(*loop, evolution, divergence, small_buffers);
      if (!rows.accesses.empty() && found.size() < most_unrolled_loops) found.push_back(std::move(rows));
    }
    for (const RowLoop& rows : found) count_from_row_starts(rows, evolution);
    for (const RowLoop& rows : found) {
      BasicBlock* latch = rows.loop->getLoopLatch();
      evolution.forgetLoop(rows.loop);
      loops.removeBlock(latch);
      TryToSimplifyUncondBranchFromEmptyBlock(latch);
      analyses.getResult<DominatorTreeAnalysis>(item).recalculate(item);
      unroll_with_remainder(*rows.loop, analyses);
    }
    changed = !found.empty();
  });
  if (!changed) return false;
  optimizer.run(item, "adce");
  canonicalize(item, optimizer);
  return true;
}

}  // namespace weft
