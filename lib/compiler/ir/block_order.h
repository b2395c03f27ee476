#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace weft {

/// The order in which work-items that run in lock-step visit basic blocks when they diverge. Every edge
/// except a back edge points forwards. The blocks of a loop are contiguous, with the latch last. The blocks
/// that a block dominates are contiguous too.
///
/// Needs canonical form (ir/control_flow.h).
class BlockOrder {
 public:
  explicit BlockOrder(llvm::Function& function);

  unsigned size() const { return blocks_.size(); }
  llvm::BasicBlock* block(unsigned position) const { return blocks_[position]; }
  unsigned position(const llvm::BasicBlock* block) const { return positions_.lookup(block); }

  /// Returns the block's *anchor*: its nearest dominator that is not inside a loop which the block is outside
  /// of. The entry block is its own anchor.
  unsigned anchor(unsigned position) const { return anchors_[position]; }
  /// True if every work-item that runs the block's anchor then runs the block exactly once.
  bool follows_anchor(unsigned position) const { return follows_anchor_[position]; }

  const llvm::DominatorTree& dominators() const { return dominators_; }
  const llvm::LoopInfo& loops() const { return loops_; }

 private:
  llvm::BasicBlock* find_anchor(llvm::BasicBlock* block) const;
  void arrange(llvm::Function& function);
  void find_followers();

  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  std::vector<llvm::BasicBlock*> blocks_;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> positions_;
  std::vector<unsigned> anchors_;
  std::vector<bool> follows_anchor_;
};

}  // namespace weft
