#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "compiler/analysis/primitives.h"
#include "compiler/passes/passes.h"

namespace weft {

using namespace llvm;

namespace {

/// Whether the instruction reads what another work-item may be changing. Taking a ticket does not count.
bool watches_memory(const Instruction& instruction) {
  if (const auto* load = dyn_cast<LoadInst>(&instruction))
    return !load->isSimple() && load->getPointerAddressSpace() != private_space;
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
    const auto* operand = dyn_cast<Constant>(update->getValOperand());
    const bool counts =
        update->getOperation() == AtomicRMWInst::Add || update->getOperation() == AtomicRMWInst::Sub;
    return !counts || (operand && operand->isNullValue());
  }
  return isa<AtomicCmpXchgInst>(instruction);
}

/// A compare-and-swap that tries again with a newer value needs nobody else to make progress.
bool retries_update(const Instruction& instruction, const Loop& loop) {
  const auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction);
  return swap && !loop.isLoopInvariant(swap->getCompareOperand());
}

bool polls(const Loop& loop, const LoopInfo& loops) {
  SmallSetVector<const Instruction*, 16> dependent;
  for (const BasicBlock* block : loop.blocks()) {
    if (loops.getLoopFor(block) != &loop) continue;
    for (const Instruction& instruction : *block) {
      if (retries_update(instruction, loop)) return false;
      if (watches_memory(instruction)) dependent.insert(&instruction);
    }
  }
  for (size_t i = 0; i < dependent.size(); ++i) {
    if (dependent[i]->isTerminator()) return true;
    for (const User* user : dependent[i]->users())
      if (loop.contains(cast<Instruction>(user))) dependent.insert(cast<Instruction>(user));
  }
  return false;
}

SmallVector<BasicBlock*> polling_headers(Function& item) {
  const DominatorTree dominators(item);
  const LoopInfo loops(dominators);
  SmallVector<BasicBlock*> headers;
  for (const Loop* loop : loops.getLoopsInPreorder())
    if (polls(*loop, loops)) headers.push_back(loop->getHeader());
  return headers;
}

}  // namespace

bool has_polling_loop(Function& item) { return !polling_headers(item).empty(); }

void yield_in_polling_loops(Function& item) {
  for (BasicBlock* header : polling_headers(item)) {
    IRBuilder<> builder(header, header->getFirstInsertionPt());
    emit_call(builder, Primitive::yield);
  }
}

}  // namespace weft
