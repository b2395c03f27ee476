#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Instructions.h>

namespace weft {

/// Finds what may differ between work-items that have the same local id, in work-groups that are neighbours
/// along one dimension: their group ids, their local memory, their side effects, and all that depends on
/// those.
class Differences {
 public:
  /// The blocks between a branch that may differ and the block where its paths meet.
  struct Region {
    llvm::Instruction* branch;
    llvm::BasicBlock* join;
    llvm::SmallSetVector<llvm::BasicBlock*, 8> blocks;
  };

  /// `agreed` are branches that the caller will make the same in all groups. The function has one return.
  Differences(llvm::Function& item, unsigned dimension, llvm::ArrayRef<llvm::BranchInst*> agreed);

  bool differs(const llvm::Value* value) const { return different_.contains(value); }
  /// True if each region can only be entered at its branch, and has no loop and no collective.
  bool has_simple_regions() const { return is_simple_; }
  /// The regions that are in no other.
  std::vector<Region> outermost_regions() const;

 private:
  void add(llvm::Value* value);
  void add_region(llvm::Instruction& branch);

  llvm::DominatorTree dominators_;
  llvm::PostDominatorTree post_dominators_;
  llvm::SmallPtrSet<const llvm::Value*, 32> different_;
  llvm::SmallVector<llvm::Value*> unvisited_;
  std::vector<Region> regions_;
  bool is_simple_ = true;
};

/// True for a `local` variable, and for an argument that points to local memory.
bool is_local_object(const llvm::Value& value);

}  // namespace weft
