#pragma once

#include <llvm/ADT/ArrayRef.h>

#include "compiler/cpu/analysis/shape.h"
#include "compiler/ir/block_order.h"

namespace weft {

/// The divergence analysis. It finds the Shape of each value, and a gang's route through the basic blocks.
///
/// The route is a partial linearisation (Moll and Hack, PLDI 2018). At a divergent branch, some work-items
/// *wait* at a later block while the gang runs an earlier one. The gang always continues at the first block
/// where any may be waiting, so a uniform branch stays a branch. Work-items that leave a loop early wait at
/// its exit.
///
/// Shapes and routes depend on each other: a phi is varying if some work-items may reach its block while
/// others already wait there.
///
/// Needs canonical form. Blocks are identified by their position in `order()`.
class Divergence {
 public:
  /// Analyses a work-item's function, for the differences between the work-items of one gang.
  static Divergence within_gang(llvm::Function& function, const Gang& gang) { return {function, gang}; }
  /// Analyses a gang's function, for the differences between the gangs of a work-group. Each value is either
  /// uniform or varying.
  static Divergence between_gangs(llvm::Function& function) { return {function, std::nullopt}; }

  const BlockOrder& order() const { return order_; }
  Shape shape(const llvm::Value* value) const { return shapes_.lookup(value); }

  /// Returns the later blocks at which work-items may be waiting while this one runs, in order.
  llvm::ArrayRef<unsigned> waiting(unsigned block) const { return routes_[block].waiting; }
  bool all_active(const llvm::BasicBlock* block) const { return waiting(order_.position(block)).empty(); }
  /// True if work-items may already be waiting at `target` when others branch there from `block`.
  bool joins_waiting(unsigned block, unsigned target) const {
    return llvm::is_contained(waiting(block), target);
  }
  /// True if the gang must test for active lanes, and skip the block if there are none. An unguarded block
  /// either always has an active lane, or is cheap and safe to run without one.
  bool guarded(unsigned block) const { return routes_[block].may_be_empty && !routes_[block].harmless; }
  bool branch_diverges(const llvm::BasicBlock* block) const;

  /// Returns the block that the gang runs next, after `block` has sent work-items to `targets`.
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
  void propagate_route(unsigned block, llvm::ArrayRef<unsigned> targets, bool target_has_work_items);

  BlockOrder order_;
  std::optional<Gang> gang_;
  llvm::DenseMap<const llvm::Value*, Shape> shapes_;
  std::vector<Route> routes_;
  bool changed_ = true;
};

}  // namespace weft
