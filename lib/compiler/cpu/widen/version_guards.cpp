#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/cpu/analysis/divergence.h"
#include "compiler/cpu/widen/passes.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

/// The total number of instructions that may be copied. In more code, masks matter less than compile time.
constexpr size_t copy_budget = 500;
/// The nesting depth up to which guards are versioned.
constexpr unsigned rounds = 2;

struct Guard {
  BranchInst* branch = nullptr;
  SmallVector<BasicBlock*> blocks;  ///< The blocks that one side of the branch dominates.
};

/// True if the block ends in a *guard*: a branch on a comparison of ids, which is uniform in most gangs.
bool is_guard(const BasicBlock& block, const Divergence& divergence) {
  if (!divergence.branch_diverges(&block) || !divergence.all_active(&block)) return false;
  const Loop* loop = divergence.order().loops().getLoopFor(&block);
  return !divergence.shape(block.getTerminator()->getOperand(0)).varying &&
         !(loop && loop->isLoopExiting(&block));
}

/// Returns the number of instructions in the blocks, or nothing if an unmasked copy is illegal or useless.
std::optional<size_t> cost_of_copy(ArrayRef<BasicBlock*> blocks) {
  size_t size = 0;
  bool touches_memory = false;
  for (const BasicBlock* block : blocks) {
    size += block->size();
    for (const Instruction& instruction : *block) {
      const Primitive primitive = primitive_of(&instruction);
      if (is_collective(primitive) && primitive != Primitive::yield) return std::nullopt;
      touches_memory |= instruction.mayReadOrWriteMemory();
    }
  }
  return touches_memory ? std::optional(size) : std::nullopt;
}

SmallVector<Guard> find_guards(const Divergence& divergence, size_t& budget,
                               SmallPtrSetImpl<const Value*>& handled) {
  const BlockOrder& order = divergence.order();
  SmallVector<Guard> guards;
  for (unsigned index = 0; index < order.size(); ++index) {
    BasicBlock* block = order.block(index);
    if (!is_guard(*block, divergence) || !handled.insert(block->getTerminator()).second) continue;
    Guard guard{.branch = cast<BranchInst>(block->getTerminator())};
    for (BasicBlock* side : successors(block)) {
      SmallVector<BasicBlock*> dominated;
      if (side->getSinglePredecessor()) order.dominators().getDescendants(side, dominated);
      append_range(guard.blocks, dominated);
    }
    const std::optional<size_t> cost = cost_of_copy(guard.blocks);
    if (!cost || *cost > budget) continue;
    budget -= *cost;
    guards.push_back(std::move(guard));
  }
  return guards;
}

void add_unmasked_copy(const Guard& guard) {
  Value* condition = guard.branch->getCondition();
  BasicBlock* head = guard.branch->getParent();
  BasicBlock* masked = head->splitBasicBlock(guard.branch, "disagree");
  SmallVector<BasicBlock*> originals{masked};
  append_range(originals, guard.blocks);

  ValueToValueMapTy map;
  SmallVector<BasicBlock*> copies;
  for (BasicBlock* block : originals) {
    copies.push_back(CloneBasicBlock(block, map, ".unmasked", head->getParent()));
    map[block] = copies.back();
  }
  remapInstructionsInBlocks(copies, map);
  // The copied blocks' values are used outside them only by phis in their successors.
  for (auto [original, copy] : zip(originals, copies)) {
    for (BasicBlock* successor : successors(original)) {
      if (map.count(successor) != 0) continue;
      for (PHINode& phi : successor->phis()) {
        Value* value = phi.getIncomingValueForBlock(original);
        phi.addIncoming(map.count(value) != 0 ? static_cast<Value*>(map[value]) : value, copy);
      }
    }
  }

  auto* unmasked = cast<BranchInst>(map[guard.branch]);
  IRBuilder<> builder(unmasked);
  unmasked->setCondition(emit_call(builder, Primitive::agreed, condition));
  head->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(head);
  builder.CreateCondBr(emit_call(builder, Primitive::agree, condition), copies.front(), masked);
}

}  // namespace

bool version_guards(Function& item, const Gang& gang, Optimizer& optimizer) {
  size_t budget = copy_budget;
  SmallPtrSet<const Value*, 8> handled;
  for (unsigned round = 0; round < rounds; ++round) {
    const SmallVector<Guard> guards = find_guards(Divergence::within_gang(item, gang), budget, handled);
    if (guards.empty()) return round > 0;
    for_each(guards, add_unmasked_copy);
    canonicalize(item, optimizer);
  }
  return true;
}

}  // namespace weft
