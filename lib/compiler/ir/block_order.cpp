#include "compiler/ir/block_order.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>

namespace weft {

using namespace llvm;

BlockOrder::BlockOrder(Function& function) : dominators_(function), loops_(dominators_) {
  arrange(function);
  find_followers();
}

BasicBlock* BlockOrder::find_anchor(BasicBlock* block) const {
  if (block->isEntryBlock()) return block;
  BasicBlock* anchor = dominators_.getNode(block)->getIDom()->getBlock();
  for (const Loop* loop = loops_.getLoopFor(anchor); loop && !loop->contains(block);
       loop = loop->getParentLoop())
    anchor = loop->getLoopPreheader();
  return anchor;
}

// Orders the blocks by a pre-order walk of the tree of anchors, with siblings in reverse post-order. A side
// of a branch that is a single block goes before the other side. Otherwise a series of early returns would
// all wait, each with its mask, until the end.
void BlockOrder::arrange(Function& function) {
  DenseMap<BasicBlock*, SmallVector<BasicBlock*, 2>> children_backwards;
  for (BasicBlock* block : post_order(&function))
    if (!block->isEntryBlock()) children_backwards[find_anchor(block)].push_back(block);

  SmallVector<BasicBlock*> stack{&function.getEntryBlock()};
  while (!stack.empty()) {
    BasicBlock* block = stack.pop_back_val();
    positions_[block] = blocks_.size();
    blocks_.push_back(block);
    anchors_.push_back(position(find_anchor(block)));
    SmallVector<BasicBlock*, 2>& children = children_backwards[block];
    auto* const short_side = find_if(children, [&](const BasicBlock* child) {
      return child->getSinglePredecessor() == block && dominators_.getNode(child)->isLeaf();
    });
    const auto is_long_side = [&](const BasicBlock* child) {
      return child->getSinglePredecessor() == block && !dominators_.getNode(child)->isLeaf();
    };
    if (short_side != children.end() && any_of(children, is_long_side))
      std::rotate(short_side, std::next(short_side), children.end());
    append_range(stack, children);
  }
}

// A block follows its anchor if no block between the two branches past it.
void BlockOrder::find_followers() {
  std::vector<unsigned> furthest(size());
  for (unsigned i = 0; i < size(); ++i) {
    if (succ_empty(block(i))) furthest[i] = size();
    for (const BasicBlock* successor : successors(block(i)))
      furthest[i] = std::max(furthest[i], position(successor));
  }
  follows_anchor_.resize(size());
  for (unsigned i = 1; i < size(); ++i) {
    follows_anchor_[i] =
        !loops_.isLoopHeader(block(i)) && std::all_of(furthest.begin() + anchor(i), furthest.begin() + i,
                                                      [i](unsigned target) { return target <= i; });
  }
}

}  // namespace weft
