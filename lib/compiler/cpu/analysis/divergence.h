#pragma once

#include <llvm/ADT/ArrayRef.h>

#include "compiler/cpu/analysis/block_order.h"
#include "compiler/cpu/analysis/shape.h"

namespace weft {

/// Where work-items that run together differ: the shape of each value, and the route through the blocks.
///
/// The route is partial linearisation (Moll and Hack, PLDI 2018). At a branch on which work-items disagree,
/// some *wait* at a later block while the gang runs an earlier one. The gang always goes on to the first
/// block at which any may be waiting, so a branch on which all agree stays a branch. Work-items that leave a
/// loop early wait at its exit.
///
/// The two halves feed each other: a phi varies if some work-items may reach its block while others wait
/// there.
///
/// Needs the form that `canonicalize` leaves. Blocks are named by their position in `order()`.
class Divergence {
 public:
  /// Among the work-items of a gang, in a function written for one work-item.
  static Divergence within_gang(llvm::Function& function, const Gang& gang) { return {function, gang}; }
  /// Among the gangs of a work-group, in a function written for one gang. Values are uniform or varying.
  static Divergence between_gangs(llvm::Function& function) { return {function, std::nullopt}; }

  const BlockOrder& order() const { return order_; }
  Shape shape(const llvm::Value* value) const { return shapes_.lookup(value); }

  /// The later blocks at which work-items may be waiting while this one runs, in order.
  llvm::ArrayRef<unsigned> waiting(unsigned block) const { return routes_[block].waiting; }
  bool all_active(const llvm::BasicBlock* block) const { return waiting(order_.position(block)).empty(); }
  /// Whether work-items may be waiting at `target` already when others go there from `block`.
  bool joins_waiting(unsigned block, unsigned target) const {
    return llvm::is_contained(waiting(block), target);
  }
  /// Whether the gang must skip the block if no work-item is there. Any other block that may be empty is
  /// cheap and harmless.
  bool guarded(unsigned block) const { return routes_[block].may_be_empty && !routes_[block].harmless; }
  bool branch_diverges(const llvm::BasicBlock* block) const;

  /// Where the gang goes once `block` has sent work-items to `targets`.
  unsigned next(unsigned block, llvm::ArrayRef<unsigned> targets) const;

 private:
  struct Route {
    llvm::SmallVector<unsigned, 4> waiting;
    bool may_be_empty = false;
    bool harmless = false;
  };

  Divergence(llvm::Function& function, std::optional<Gang> gang);

  void visit_values(unsigned block);
  Shape shape_of_phi(const llvm::PHINode& phi) const;
  Shape shape_of_primitive(const llvm::Instruction& call) const;
  Shape shape_of_load(const llvm::LoadInst& load) const;
  Shape shape_of_instruction(const llvm::Instruction& instruction) const;

  void visit_route(unsigned block);
  void go_on(unsigned block, llvm::ArrayRef<unsigned> targets, bool target_has_work_items);

  BlockOrder order_;
  std::optional<Gang> gang_;
  llvm::DenseMap<const llvm::Value*, Shape> shapes_;
  std::vector<Route> routes_;
  bool changed_ = true;
};

}  // namespace weft
