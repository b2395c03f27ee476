#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>

#include "compiler/ir/control_flow.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/waiting.h"
#include "compiler/simt/passes.h"

namespace weft {

using namespace llvm;

namespace {

/// Returns the address of an atomic or volatile read of memory that work-items share, or null.
const Value* polled_address(const Instruction& access) {
  const Value* address = access.isAtomic() || access.isVolatile() ? address_read(access) : nullptr;
  return address && !isa<AllocaInst>(getUnderlyingObject(address)) ? address : nullptr;
}

bool is_collective_call(const Instruction& instruction) {
  return is_collective(primitive_of(&instruction)) ||
         (is_assembly(instruction) && instruction.mayHaveSideEffects());
}

/// Returns the writes after a loop that may end other work-items' waits in it, at most one from each block.
/// The search ends where the work-items must meet again: at a collective, or at the next wait once they have
/// released the others.
SmallVector<Instruction*> releases_after(const Loop& loop,
                                         const SmallSetVector<BasicBlock*, 4>& waiting_headers,
                                         FunctionAnalysisManager& analyses) {
  Function& item = *loop.getHeader()->getParent();
  SmallVector<const Value*> polled;
  for (BasicBlock* block : loop.blocks()) {
    if (any_of(*block, is_collective_call)) return {};
    for (Instruction& access : *block)
      if (const Value* address = polled_address(access)) polled.push_back(address);
  }
  const auto releases = [&](const Instruction& access) {
    const Value* address = address_written(access);
    return address && any_of(polled, [&](const Value* place) {
             return may_share_object(place, address, analyses.getResult<AAManager>(item));
           });
  };

  const LoopInfo& loops = analyses.getResult<LoopAnalysis>(item);
  const DominatorTree& dominators = analyses.getResult<DominatorTreeAnalysis>(item);
  SmallPtrSet<const BasicBlock*, 16> passed(loop.block_begin(), loop.block_end());
  SmallVector<Instruction*> found;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&item)) {
    const auto is_open = [&](const BasicBlock* source) {
      return passed.contains(source) || dominators.dominates(block, source);
    };
    if (loop.contains(block) || !dominators.dominates(loop.getHeader(), block) ||
        !all_of(predecessors(block), is_open))
      continue;
    if (loop.getParentLoop() && !loop.getParentLoop()->contains(block)) continue;
    if (waiting_headers.contains(block) && !found.empty()) continue;
    if (loops.isLoopHeader(block) && any_of(loops.getLoopFor(block)->blocks(), [](const BasicBlock* inner) {
          return any_of(*inner, is_collective_call);
        }))
      continue;
    const auto end = find_if(*block, is_collective_call);
    Instruction* last = nullptr;
    for (Instruction& instruction : make_range(block->begin(), end))
      if (releases(instruction)) last = &instruction;
    if (last) found.push_back(last);
    if (end == block->end()) passed.insert(block);
  }
  return found;
}

/// Returns a value that is odd, and changes with each iteration.
Instruction* count_iterations(const Loop& loop) {
  BasicBlock* header = loop.getHeader();
  IRBuilder<> builder(header, header->getFirstInsertionPt());
  PHINode* count = PHINode::Create(builder.getInt32Ty(), 2, "iteration", header->begin());
  Value* next = builder.CreateAdd(count, builder.getInt32(2));
  for (BasicBlock* source : predecessors(header))
    count->addIncoming(loop.contains(source) ? next : builder.getInt32(1), source);
  return cast<Instruction>(next);
}

/// The edge is never taken, but no compiler can tell, or move the test out of the loop.
void add_back_edge(Instruction& release, Instruction& iteration) {
  IRBuilder<> builder(&release);
  BasicBlock* rest = open_gap_before(builder, *release.getNextNode());
  Value* zero = builder.CreateLShr(emit_query(builder, Primitive::work_dim), 2);
  builder.CreateCondBr(builder.CreateICmpNE(zero, &iteration), rest, iteration.getParent());
  for (PHINode& phi : iteration.getParent()->phis()) phi.addIncoming(&phi, builder.GetInsertBlock());
}

}  // namespace

bool extend_waiting_loops(Function& item, Optimizer& optimizer) {
  if (none_of(instructions(item), polled_address)) return false;
  make_reducible(item);
  optimizer.run(item, "loop-simplify");
  SmallVector<std::pair<Instruction*, Instruction*>> extensions;
  optimizer.with_analyses([&](FunctionAnalysisManager& analyses) {
    SmallSetVector<BasicBlock*, 4> headers;
    const LoopInfo& loops = analyses.getResult<LoopAnalysis>(item);
    for (const Loop* loop : loops.getLoopsInPreorder())
      if (loop->getLoopLatch() && may_wait(*loop, analyses)) headers.insert(loop->getHeader());
    for (BasicBlock* header : headers) {
      const Loop& loop = *loops.getLoopFor(header);
      for (Instruction* release : releases_after(loop, headers, analyses))
        extensions.emplace_back(release, count_iterations(loop));
    }
  });
  for (const auto& [release, iteration] : extensions) add_back_edge(*release, *iteration);
  return !extensions.empty();
}

}  // namespace weft
