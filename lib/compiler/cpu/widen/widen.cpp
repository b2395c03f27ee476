// Widens control flow, along the route that the divergence analysis found.
//
// Each block's mask and each phi become allocas. Taking an edge adds the lanes that take it to the target's
// mask, and sets those lanes of the target's phis. At the end, mem2reg restores SSA form.
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/cpu/widen/passes.h"
#include "compiler/cpu/widen/widening.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/parts.h"
#include "compiler/ir/subroutine.h"

namespace weft {

using namespace llvm;

namespace {

class Widener {
 public:
  Widener(Function& item, const Gang& gang, const VectorUnit& unit, Remarks& remarks)
      : item_(item),
        divergence_(Divergence::within_gang(item, gang)),
        order_(divergence_.order()),
        builder_(item.getContext(), gang),
        widening_(divergence_, builder_, unit, remarks),
        blocks_(order_.size()) {}

  void run() {
    // Only the entry block, which has the allocas, is kept. Every other block is built anew.
    builder_.SetInsertPoint(order_.block(0));
    for (unsigned block = 1; block < order_.size(); ++block) declare(block);
    for (unsigned block = 1; block < order_.size(); ++block) widen_block(block);
    order_.block(0)->getTerminator()->setSuccessor(0, blocks_[1].start);
    EliminateUnreachableBlocks(item_);
    promote(item_, variables_);
  }

 private:
  struct Block {
    BasicBlock* start = nullptr;
    AllocaInst* arrivals = nullptr;  ///< Holds the block's mask, if it has one of its own.
    Value* mask = nullptr;
    SmallVector<unsigned, 2> anchored;  ///< The blocks whose anchor is this block.
  };

  AllocaInst* add_variable(Type* type, const Twine& name) {
    return variables_.emplace_back(allocate(item_, type, name));
  }
  Value* read(Value* variable) {
    return builder_.CreateLoad(cast<AllocaInst>(variable)->getAllocatedType(), variable);
  }

  /// Returns pointers to all the values in a Wide.
  static SmallVector<Value**> members(Wide& wide) {
    SmallVector<Value**> all;
    for (Value*& value : concat<Value*>(wide.parts, wide.bases)) all.push_back(&value);
    if (wide.holds) all.push_back(&wide.holds);
    return all;
  }

  void declare(unsigned index) {
    BasicBlock* original = order_.block(index);
    blocks_[index].start = add_block(builder_, original->getName());
    blocks_[order_.anchor(index)].anchored.push_back(index);
    if (!divergence_.all_active(original) && !order_.follows_anchor(index))
      blocks_[index].arrivals = add_variable(builder_.wide(builder_.getInt1Ty()), "mask");

    for (const PHINode& phi : original->phis()) {
      const Shape shape = divergence_.shape(&phi);
      Wide& variables = phis_[&phi];
      if (!shape.exact())
        for (Type* part : part_types(phi.getType()))
          variables.parts.push_back(add_variable(builder_.wide(part), phi.getName()));
      if (shape.varying) continue;
      for (unsigned row = 0; row < widening_.base_count(shape); ++row)
        variables.bases.push_back(add_variable(phi.getType(), phi.getName()));
      if (!shape.exact()) variables.holds = add_variable(builder_.getInt1Ty(), "holds");
    }
  }

  void widen_block(unsigned index) {
    builder_.SetInsertPoint(blocks_[index].start);
    enter(index);
    for (Instruction& instruction : *order_.block(index))
      if (!instruction.isTerminator()) widening_.define(&instruction, widen_instruction(instruction));
    for (const unsigned anchored : blocks_[index].anchored) clear(anchored);
    leave(index);
  }

  void enter(unsigned index) {
    Block& block = blocks_[index];
    if (block.arrivals)
      block.mask = read(block.arrivals);
    else if (!divergence_.all_active(order_.block(index)))
      block.mask = blocks_[order_.anchor(index)].mask;
    widening_.mask = block.mask;
    if (!divergence_.guarded(index)) return;
    BasicBlock* active = add_block(builder_, order_.block(index)->getName() + ".active");
    builder_.CreateCondBr(builder_.any(builder_.as_vector(block.mask)), active,
                          blocks_[divergence_.next(index, {})].start);
    builder_.SetInsertPoint(active);
  }

  /// Resets a block's mask and phis before any lane reaches it. This also keeps old values from being live
  /// around a loop.
  void clear(unsigned index) {
    if (AllocaInst* arrivals = blocks_[index].arrivals)
      builder_.CreateStore(Constant::getNullValue(arrivals->getAllocatedType()), arrivals);
    for (const PHINode& phi : order_.block(index)->phis())
      for (Value** variable : members(phis_[&phi]))
        builder_.CreateStore(PoisonValue::get(cast<AllocaInst>(*variable)->getAllocatedType()), *variable);
  }

  Wide widen_instruction(Instruction& instruction) {
    if (auto* phi = dyn_cast<PHINode>(&instruction)) {
      Wide wide = phis_[phi];
      for (Value** member : members(wide)) *member = read(*member);
      return wide;
    }
    if (auto* call = dyn_cast<CallInst>(&instruction))
      if (std::optional<Wide> wide = widen_primitive(widening_, *call)) return *wide;

    const Shape shape = divergence_.shape(&instruction);
    Wide wide = shape.varying ? Wide{} : widen_bases(widening_, instruction);
    if (shape.exact()) return wide;
    if (isa<LoadInst, StoreInst>(instruction))
      wide.parts = widen_access(widening_, instruction);
    else if (auto* update = dyn_cast<AtomicRMWInst>(&instruction))
      wide.parts = widen_update(widening_, *update);
    else if (called_subroutine(instruction))
      wide.parts = widen_subroutine_call(widening_, cast<CallInst>(instruction));
    else
      wide.parts = widen_operation(widening_, instruction);
    return wide;
  }

  void leave(unsigned index) {
    auto* branch = dyn_cast<BranchInst>(order_.block(index)->getTerminator());
    if (!branch) {
      builder_.CreateRetVoid();
      return;
    }
    Value* mask = widening_.mask;
    const auto target = [&](unsigned side) { return order_.position(branch->getSuccessor(side)); };
    const auto go_to = [&](ArrayRef<unsigned> targets) {
      builder_.CreateBr(blocks_[divergence_.next(index, targets)].start);
    };
    const auto all_take = [&](unsigned side) {
      take_edge(index, target(side), mask);
      go_to(target(side));
    };

    if (branch->isUnconditional()) return all_take(0);
    if (divergence_.branch_diverges(order_.block(index))) {
      if (const Loop* loop = order_.loops().getLoopFor(branch->getParent());
          loop && loop->isLoopExiting(branch->getParent()))
        widening_.remarks.add(loop->getStartLoc(),
                              "divergent loop: a gang stays until its last work-item leaves");
      Value* condition = widening_.vector(branch->getCondition());
      take_edge(index, target(0), builder_.mask_and(mask, condition));
      take_edge(index, target(1), builder_.mask_and(mask, builder_.CreateNot(condition)));
      return go_to({target(0), target(1)});
    }
    const std::array edges{add_block(builder_, "edge"), add_block(builder_, "edge")};
    builder_.CreateCondBr(widening_.base(branch->getCondition()), edges[0], edges[1]);
    for (const unsigned side : {0, 1}) {
      builder_.SetInsertPoint(edges[side]);
      all_take(side);
    }
  }

  void take_edge(unsigned from, unsigned to, Value* mask) {
    const bool joins = divergence_.joins_waiting(from, to);
    mask = builder_.as_vector(mask);
    if (AllocaInst* arrivals = blocks_[to].arrivals)
      builder_.CreateStore(joins ? builder_.CreateOr(read(arrivals), mask) : mask, arrivals);

    for (const PHINode& phi : order_.block(to)->phis()) {
      Value* incoming = phi.getIncomingValueForBlock(order_.block(from));
      const Wide& variables = phis_[&phi];
      if (!variables.parts.empty())
        for (auto [variable, part] : zip(variables.parts, widening_.parts(incoming)))
          builder_.CreateStore(joins ? builder_.CreateSelect(mask, part, read(variable)) : part, variable);
      for (auto [row, variable] : enumerate(variables.bases))
        builder_.CreateStore(widening_.base(incoming, row), variable);
      if (variables.holds) builder_.CreateStore(widening_.holds(incoming), variables.holds);
    }
  }

  Function& item_;
  const Divergence divergence_;
  const BlockOrder& order_;
  GangBuilder builder_;
  Widening widening_;
  std::vector<Block> blocks_;
  DenseMap<const PHINode*, Wide> phis_;  ///< For each phi, one alloca for each value of its Wide.
  SmallVector<AllocaInst*> variables_;
};

}  // namespace

void widen(Function& item, const Gang& gang, const VectorUnit& unit, Remarks& remarks) {
  split_off_allocas(item);
  Widener(item, gang, unit, remarks).run();
}

}  // namespace weft
