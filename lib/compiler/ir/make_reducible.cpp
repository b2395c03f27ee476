#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/control_flow.h"
#include "compiler/ir/editing.h"

namespace weft {

using namespace llvm;

namespace {

bool is_reducible(Function& function) {
  ReversePostOrderTraversal<Function*> order(&function);
  return !containsIrreducibleCFG<BasicBlock*>(order, LoopInfo(DominatorTree(function)));
}

/// Redirects every edge into the cycle's entries through one new header block.
///
/// That preserves dominance, so only the entries' phis need to move: each entry was already reachable from
/// outside the cycle, and reaches the whole cycle.
void add_header(const Cycle& cycle) {
  const SmallVector<BasicBlock*> entries(cycle.entries());
  // First merge the edges to each entry in two blocks, the *gates*: one for edges from outside the cycle, and
  // one for those from inside.
  SmallVector<std::pair<BasicBlock*, unsigned>> gates;
  for (auto [index, entry] : enumerate(entries)) {
    SmallSetVector<BasicBlock*, 4> sources[2];
    for (BasicBlock* source : predecessors(entry)) sources[cycle.contains(source) ? 1 : 0].insert(source);
    for (const auto& side : sources)
      gates.emplace_back(SplitBlockPredecessors(entry, side.getArrayRef(), ".gate"), index);
  }

  Function& function = *entries.front()->getParent();
  BasicBlock* header = BasicBlock::Create(function.getContext(), "header", &function, entries.front());
  IRBuilder<> builder(header);
  PHINode* target = builder.CreatePHI(builder.getInt32Ty(), gates.size(), "target");
  SwitchInst* branch = builder.CreateSwitch(target, entries.front());
  for (auto [index, entry] : enumerate(entries)) {
    if (index != 0) branch->addCase(builder.getInt32(index), entry);
    for (PHINode& phi : make_early_inc_range(entry->phis())) {
      phi.moveBefore(*header, header->begin());
      for (const auto& [gate, leads_to] : gates)
        if (leads_to != index) phi.addIncoming(PoisonValue::get(phi.getType()), gate);
    }
  }
  for (const auto& [gate, leads_to] : gates) {
    target->addIncoming(builder.getInt32(leads_to), gate);
    gate->getTerminator()->setSuccessor(0, header);
  }
}

/// Gives a header to each irreducible cycle that is not nested in another one. Returns true if there were
/// any.
bool fix_outermost(const Cycle& cycle) {
  if (!cycle.isReducible()) {
    add_header(cycle);
    return true;
  }
  return count_if(cycle.children(), [](const Cycle* inner) { return fix_outermost(*inner); }) != 0;
}

}  // namespace

bool make_reducible(Function& function) {
  if (is_reducible(function)) return false;
  removeUnreachableBlocks(function);
  CycleInfo cycles;
  do {
    cycles.clear();
    cycles.compute(function);
  } while (count_if(cycles.toplevel_cycles(), [](const Cycle* cycle) { return fix_outermost(*cycle); }) != 0);
  return true;
}

}  // namespace weft
