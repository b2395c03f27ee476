#include "compiler/simt/differences.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/ir/address_spaces.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

bool is_local_object(const Value& value) {
  return isa<Argument, GlobalVariable>(value) &&
         value.getType() == PointerType::get(value.getContext(), local_space);
}

Differences::Differences(Function& item, unsigned dimension, ArrayRef<BranchInst*> agreed)
    : dominators_(item), post_dominators_(item) {
  for (Instruction& instruction : instructions(item)) {
    const Primitive primitive = primitive_of(&instruction);
    if (primitive == Primitive::group_id ? dimension_of(&instruction) == dimension
                                         : instruction.mayWriteToMemory() && primitive != Primitive::barrier)
      add(&instruction);
    if (any_of(instruction.operand_values(), [](const Value* operand) { return is_local_object(*operand); }))
      add(&instruction);
  }
  while (!unvisited_.empty() && is_simple_) {
    auto* next = cast<Instruction>(unvisited_.pop_back_val());
    if (next->isTerminator() && next->getNumSuccessors() > 1) add_region(*next);
    for (User* user : next->users())
      if (!is_contained(agreed, user)) add(user);
  }

  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(item, back_edges);
  for (const Region& region : regions_)
    for (const auto& [from, to] : back_edges) is_simple_ &= !is_contained(region.blocks, to);
  for (const Region& region : outermost_regions())
    for (const BasicBlock* block : region.blocks)
      is_simple_ &= dominators_.dominates(region.branch->getParent(), block);
}

void Differences::add(Value* value) {
  if (different_.insert(value).second) unvisited_.push_back(value);
}

void Differences::add_region(Instruction& branch) {
  BasicBlock* head = branch.getParent();
  const DomTreeNode* join = post_dominators_[head]->getIDom();
  if (!join || !join->getBlock()) {
    is_simple_ = false;
    return;
  }
  Region& region = regions_.emplace_back(Region{&branch, join->getBlock()});
  const auto add_successors = [&](BasicBlock* block) {
    for (BasicBlock* next : successors(block))
      if (next != region.join) region.blocks.insert(next);
  };
  add_successors(head);
  // NOLINTNEXTLINE(modernize-loop-convert): the loop adds blocks.
  for (size_t i = 0; i < region.blocks.size(); ++i) add_successors(region.blocks[i]);
  for (BasicBlock* block : region.blocks) {
    for (Instruction& instruction : *block) {
      is_simple_ &= !is_collective(primitive_of(&instruction));
      add(&instruction);
    }
  }
  for (PHINode& phi : region.join->phis()) add(&phi);
}

std::vector<Differences::Region> Differences::outermost_regions() const {
  std::vector<Region> outermost;
  for (const Region& region : regions_) {
    if (none_of(regions_,
                [&](const Region& other) { return other.blocks.contains(region.branch->getParent()); }))
      outermost.push_back(region);
  }
  return outermost;
}

}  // namespace weft
