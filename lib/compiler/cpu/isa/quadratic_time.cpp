#include "compiler/cpu/isa/quadratic_time.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/MDBuilder.h>

#include "compiler/ir/editing.h"

namespace weft {

using namespace llvm;

namespace {

constexpr size_t block_part_size = 400;
constexpr unsigned least_switch_comparisons = 64;

/// Each part has its address taken, so that the code generator does not join them again.
void split_if_long(BasicBlock& block) {
  for (size_t rest = std::distance(block.getFirstNonPHIOrDbgOrAlloca(), block.end());
       rest > 2 * block_part_size; rest -= block_part_size - 1)
    BlockAddress::get(block.splitBasicBlock(std::prev(block.end(), block_part_size)));
}

/// For each branch without weights, BranchProbabilityInfo searches all the inputs of the compared value's
/// phis.
void weigh_if_in_switch(BranchInst& branch) {
  const auto* test = branch.isConditional() ? dyn_cast<ICmpInst>(branch.getCondition()) : nullptr;
  if (test && isa<Instruction>(test->getOperand(0)) && isa<Constant>(test->getOperand(1)) &&
      test->getOperand(0)->hasNUsesOrMore(least_switch_comparisons) &&
      !branch.hasMetadata(LLVMContext::MD_prof))
    branch.setMetadata(LLVMContext::MD_prof, MDBuilder(branch.getContext()).createBranchWeights(1, 1));
}

}  // namespace

void avoid_quadratic_time(Function& function) {
  for (BranchInst* branch : find_all<BranchInst>(function)) weigh_if_in_switch(*branch);
  for (BasicBlock& block : make_early_inc_range(function)) split_if_long(block);
}

}  // namespace weft
