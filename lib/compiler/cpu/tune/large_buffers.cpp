// Prefetches and non-temporal stores, which pay only for buffers that are too large for the cache.
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/cpu/analysis/divergence.h"
#include "compiler/cpu/analysis/marks.h"
#include "compiler/cpu/analysis/walks.h"
#include "compiler/cpu/tune/passes.h"
#include "compiler/ir/cache_line.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/llvm_compat.h"

namespace weft {

using namespace llvm;

namespace {

/// Hardware prefetchers follow strides of fewer bytes than this well enough, though only within a page.
constexpr uint64_t least_far_step = 256;
constexpr uint64_t iterations_ahead = 6;

const Argument* large_buffer_of(const Value* address, ArrayRef<uint32_t> large_arguments) {
  const auto* argument = dyn_cast<Argument>(getUnderlyingObject(address, 0));
  return argument && is_contained(large_arguments, argument->getArgNo()) ? argument : nullptr;
}

bool is_only_stored_through(const Value& pointer) {
  return all_of(pointer.users(), [&](const User* user) {
    const auto* store = dyn_cast<StoreInst>(user);
    return store ? store->isSimple() && store->getValueOperand() != &pointer
                 : isa<GetElementPtrInst>(user) && is_only_stored_through(*user);
  });
}

/// Returns the address and size of a contiguous vector access, or null for any other instruction.
std::pair<Value*, uint64_t> block_of(Instruction& access) {
  Value* address = getLoadStorePointerOperand(&access);
  Type* type = address ? getLoadStoreType(&access) : nullptr;
  if (const auto* call = dyn_cast<IntrinsicInst>(&access)) {
    if (call->getIntrinsicID() == Intrinsic::masked_load)
      std::tie(address, type) = std::pair(call->getArgOperand(0), call->getType());
    if (call->getIntrinsicID() == Intrinsic::masked_store)
      std::tie(address, type) = std::pair(call->getArgOperand(1), call->getArgOperand(0)->getType());
  }
  if (!type || !type->isVectorTy() || access.hasMetadata(LLVMContext::MD_nontemporal)) return {};
  return {address, access.getDataLayout().getTypeStoreSize(type)};
}

bool accesses_blocks(const Loop* loop) {
  return any_of(loop->blocks(), [](BasicBlock* block) {
    return any_of(*block, [](Instruction& access) { return block_of(access).first != nullptr; });
  });
}

bool prefetch_in(Loop& loop, ArrayRef<uint32_t> large_arguments, ScalarEvolution& evolution) {
  bool found = false;
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& access : *block) {
      const auto [address, bytes] = block_of(access);
      if (!address || !large_buffer_of(address, large_arguments)) continue;
      const std::optional<Walk> walk = guess_walk(*address, loop, evolution);
      const auto* known = walk ? dyn_cast<SCEVConstant>(walk->step) : nullptr;
      if (!walk || (known && known->getAPInt().abs().ult(least_far_step))) continue;
      const SCEV* distance =
          evolution.getMulExpr(walk->step, evolution.getConstant(walk->step->getType(), iterations_ahead));
      Value* offset = expand_before(*loop.getLoopPreheader()->getTerminator(), distance, evolution);
      IRBuilder<> builder(&access);
      Value* ahead = builder.CreatePtrAdd(address, offset);
      // Prefetch into L2 only. With a power-of-two stride, all the lines would compete for one set of L1.
      for (uint64_t line = 0; line < bytes; line += cache_line_bytes) {
        builder.CreateIntrinsic(
            Intrinsic::prefetch, ahead->getType(),
            {builder.CreateConstGEP1_64(builder.getInt8Ty(), ahead, line), /*write=*/builder.getInt32(0),
             /*locality=*/builder.getInt32(2), /*data=*/builder.getInt32(1)});
      }
      found = true;
    }
  }
  return found;
}

}  // namespace

bool mark_streaming_stores(Function& item, const Gang& gang, const Specialization& facts,
                           Optimizer& optimizer) {
  if (!facts.exceeds_cache || any_of(instructions(item), [](auto& one) { return one.isAtomic(); }))
    return false;
  bool found = false;
  optimizer.with_analyses([&](FunctionAnalysisManager& analyses) {
    const Divergence divergence = Divergence::within_gang(item, gang);
    const bool is_one_row = facts.local_size[1] * facts.local_size[2] == 1;
    for (StoreInst* store : find_all<StoreInst>(item)) {
      // Skip masked stores in multi-dimensional groups. Those at the edges of a grid are cached stores, and
      // would make the processor prefetch the streamed lines between them.
      if (!is_one_row && !divergence.all_active(store->getParent())) continue;
      const Argument* buffer = large_buffer_of(store->getPointerOperand(), facts.large_arguments);
      if (!buffer || !is_contained(facts.disjoint_arguments, buffer->getArgNo()) ||
          !is_only_stored_through(*buffer))
        continue;
      Loop* loop = analyses.getResult<LoopAnalysis>(item).getLoopFor(store->getParent());
      if (loop &&
          !guess_walk(*store->getPointerOperand(), *loop, analyses.getResult<ScalarEvolutionAnalysis>(item)))
        continue;
      mark(*store, marks::streaming);
      found = true;
    }
  });
  return found;
}

void fence_streaming_stores(Function& range) {
  for (ReturnInst* exit : find_all<ReturnInst>(range))
    IRBuilder<>(exit).CreateFence(AtomicOrdering::SequentiallyConsistent);
}

bool prefetch_far_walks(Function& range, const Specialization& facts, Optimizer& optimizer) {
  if (facts.large_arguments.empty()) return false;
  bool found = false;
  optimizer.run(range, "loop-simplify");
  optimizer.with_analyses([&](FunctionAnalysisManager& analyses) {
    for (Loop* loop : analyses.getResult<LoopAnalysis>(range).getLoopsInPreorder())
      if (none_of(*loop, accesses_blocks))  // An inner loop may be one over a gang's lanes.
        found |=
            prefetch_in(*loop, facts.large_arguments, analyses.getResult<ScalarEvolutionAnalysis>(range));
  });
  return found;
}

}  // namespace weft
