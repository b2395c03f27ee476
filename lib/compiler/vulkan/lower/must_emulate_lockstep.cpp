#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>

#include "compiler/ir/editing.h"
#include "compiler/ir/lockstep.h"
#include "compiler/ir/primitives.h"
#include "compiler/vulkan/lower/passes.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

class BarrierLoops {
 public:
  explicit BarrierLoops(Function& item) : dominators_(item), loops_(dominators_) {}

  /// True if some work-items may go on with iterations that skip the barrier, after others have left the
  /// loop.
  bool may_be_skipped_by_some(const BasicBlock& barrier) const {
    for (const Loop* loop = loops_.getLoopFor(&barrier); loop; loop = loop->getParentLoop())
      if (!is_in_every_iteration(barrier, *loop) && !ends_together(*loop)) return true;
    return false;
  }

 private:
  bool is_in_every_iteration(const BasicBlock& block, const Loop& loop) const {
    return loop.getLoopLatch() && dominators_.dominates(&block, loop.getLoopLatch());
  }

  /// True if the loop's exits depend only on arguments, on the group's sizes and ids, and on the counters of
  /// such loops.
  bool ends_together(const Loop& outermost) const {
    SmallSetVector<const Value*, 16> slice;
    const auto add_exits = [&](const Loop& loop) {
      SmallVector<BasicBlock*> exiting;
      loop.getExitingBlocks(exiting);
      return all_of(exiting, [&](const BasicBlock* block) {
        slice.insert(block->getTerminator()->getOperand(0));
        return is_in_every_iteration(*block, loop);
      });
    };
    if (!add_exits(outermost)) return false;
    // NOLINTNEXTLINE(modernize-loop-convert): the set grows in the loop.
    for (size_t i = 0; i < slice.size(); ++i) {
      const auto* value = dyn_cast<Instruction>(slice[i]);
      if (!value) continue;
      const Primitive primitive = primitive_of(value);
      const bool is_common =
          isa<PHINode>(value)    ? loops_.isLoopHeader(value->getParent()) && value->getNumOperands() == 2 &&
                                       add_exits(*loops_.getLoopFor(value->getParent()))
          : isa<CallInst>(value) ? has_dimension(primitive) && primitive > Primitive::local_id
                                 : !value->mayReadFromMemory();
      if (!is_common) return false;
      slice.insert(value->value_op_begin(), value->value_op_end());
    }
    return true;
  }

  DominatorTree dominators_;
  LoopInfo loops_;
};

}  // namespace

bool must_emulate_lockstep(Function& item, const Traits& traits, uint64_t group_items) {
  if (group_items != 0 && group_items <= traits.sub_group_size) return false;
  if (traits.sub_group_size < warp_size && relies_on_lockstep(item)) return true;
  if (!traits.flattens_branches) return false;
  const BarrierLoops loops(item);
  return any_of(calls_to(item, Primitive::barrier),
                [&](const CallInst* barrier) { return loops.may_be_skipped_by_some(*barrier->getParent()); });
}

}  // namespace weft::vulkan
