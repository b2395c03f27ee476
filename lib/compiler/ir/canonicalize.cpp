#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/control_flow.h"
#include "compiler/ir/editing.h"

namespace weft {

using namespace llvm;

namespace {

/// Removes lifetime markers and assumptions. They hold for one work-item, and would be wrong for a gang.
void drop_hints(Function& function) {
  for (IntrinsicInst* call : find_all<IntrinsicInst>(function))
    if (call->isAssumeLikeIntrinsic() && call->use_empty()) call->eraseFromParent();
}

/// Gives the function a single return. `unreachable` also becomes a return, so that it cannot affect the
/// other lanes.
void unify_exits(Function& function) {
  BasicBlock* exit = BasicBlock::Create(function.getContext(), "exit");
  for (BasicBlock& block : function) {
    ConstantFoldTerminator(&block);
    if (!succ_empty(&block)) continue;
    block.getTerminator()->eraseFromParent();
    BranchInst::Create(exit, &block);
  }
  exit->insertInto(&function);
  ReturnInst::Create(function.getContext(), exit);
  removeUnreachableBlocks(function);
}

void give_loops_empty_latches(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  SmallVector<std::pair<BasicBlock*, BasicBlock*>> back_edges;
  for (const Loop* loop : loops.getLoopsInPreorder())
    back_edges.emplace_back(loop->getLoopLatch(), loop->getHeader());
  for (const auto& [latch, header] : back_edges) SplitEdge(latch, header, nullptr, nullptr, nullptr, "latch");
}

}  // namespace

void canonicalize(Function& function, Optimizer& optimizer) {
  drop_hints(function);
  make_reducible(function);
  optimizer.run(function, "lower-switch");
  unify_exits(function);
  optimizer.run(function, "loop-simplify,lcssa");
  give_loops_empty_latches(function);
}

}  // namespace weft
