#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>

#include "compiler/ir/editing.h"
#include "compiler/simt/passes.h"

namespace weft {

using namespace llvm;

namespace {

/// Each hoisted value holds its registers for longer.
constexpr uint64_t most_hoisted_bytes = 64;

/// If the block ends an `if` whose arms are single blocks that always reach it, returns the block with the
/// `if`.
BasicBlock* head_of_conditional(BasicBlock& join, const DominatorTree& dominators) {
  const DomTreeNode* node = dominators[&join];
  BasicBlock* head = node && node->getIDom() ? node->getIDom()->getBlock() : nullptr;
  const auto is_arm = [&](const BasicBlock* arm) {
    return arm == &join || (arm->getSinglePredecessor() == head && arm->getSingleSuccessor() == &join &&
                            none_of(*arm, std::mem_fn(&Instruction::mayWriteToMemory)));
  };
  return head && all_of(successors(head), is_arm) && pred_size(&join) == succ_size(head) ? head : nullptr;
}

/// Lists what must move for the value to be available at `place`, operands first. Returns false if it cannot.
bool list_moves(Value* value, Instruction& place, const DominatorTree& dominators,
                SmallVectorImpl<Instruction*>& moves, unsigned depth = 8) {
  auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || dominators.dominates(instruction, &place) || is_contained(moves, instruction))
    return true;
  if (depth == 0 || isa<PHINode>(instruction) || instruction->mayReadFromMemory() ||
      !isSafeToSpeculativelyExecute(instruction) ||
      !all_of(instruction->operand_values(),
              [&](Value* operand) { return list_moves(operand, place, dominators, moves, depth - 1); }))
    return false;
  moves.push_back(instruction);
  return true;
}

}  // namespace

void hoist_read_only_loads(Function& item) {
  const DominatorTree dominators(item);
  uint64_t bytes = 0;
  for (LoadInst* load : find_all<LoadInst>(item)) {
    if (!load->hasMetadata(LLVMContext::MD_invariant_load)) continue;
    const BasicBlock* home = load->getParent();
    while (BasicBlock* head = head_of_conditional(*load->getParent(), dominators)) {
      SmallVector<Instruction*> moves;
      if (!list_moves(load->getPointerOperand(), *head->getTerminator(), dominators, moves)) break;
      moves.push_back(load);
      for (Instruction* step : moves) step->moveBefore(*head, head->getTerminator()->getIterator());
    }
    if (load->getParent() != home) bytes += load->getDataLayout().getTypeStoreSize(load->getType());
    if (bytes >= most_hoisted_bytes) return;
  }
}

}  // namespace weft
