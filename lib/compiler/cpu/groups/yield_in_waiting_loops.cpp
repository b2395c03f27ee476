#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/cpu/groups/passes.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/waiting.h"

namespace weft {

using namespace llvm;

namespace {

bool always_passes_barrier(const Loop& loop, const DominatorTree& dominators) {
  return any_of(loop.blocks(), [&](const BasicBlock* block) {
    return dominators.dominates(block, loop.getLoopLatch()) &&
           any_of(*block, [](const Instruction& call) { return primitive_of(&call) == Primitive::barrier; });
  });
}

}  // namespace

Waiting yield_in_waiting_loops(Function& item, Optimizer& optimizer) {
  if (none_of(instructions(item), [](const Instruction& one) { return one.isAtomic() || one.isVolatile(); }))
    return Waiting::never;
  optimizer.run(item, "loop-simplify");
  Waiting waiting = Waiting::never;
  SmallVector<BasicBlock*> headers;
  optimizer.with_analyses([&](FunctionAnalysisManager& analyses) {
    for (const Loop* loop : analyses.getResult<LoopAnalysis>(item).getLoopsInPreorder()) {
      if (!may_wait(*loop, analyses)) continue;
      waiting = Waiting::at_barriers;
      if (!always_passes_barrier(*loop, analyses.getResult<DominatorTreeAnalysis>(item)))
        headers.push_back(loop->getHeader());
    }
  });
  for (BasicBlock* header : headers) {
    IRBuilder<> builder(header, header->getFirstInsertionPt());
    emit_call(builder, Primitive::yield);
  }
  return headers.empty() ? waiting : Waiting::yields;
}

}  // namespace weft
