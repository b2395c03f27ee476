#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace weft {

/// The order in which a gang visits blocks when its work-items part ways. Every edge but a back edge points
/// forwards, the blocks of a loop are adjacent with the latch last, and so are those that a block dominates.
///
/// Needs the form that `canonicalize` leaves.
class BlockOrder {
 public:
  explicit BlockOrder(llvm::Function& function);

  unsigned size() const { return blocks_.size(); }
  llvm::BasicBlock* block(unsigned position) const { return blocks_[position]; }
  unsigned position(const llvm::BasicBlock* block) const { return positions_.lookup(block); }

  /// The nearest dominator that lies in no loop that the block is outside of. The entry is its own.
  unsigned anchor(unsigned position) const { return anchors_[position]; }
  /// Whether exactly the work-items that run the block's anchor go on to run the block, once.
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
