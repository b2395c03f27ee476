#include "compiler/ir/waiting.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/address_spaces.h"
#include "compiler/ir/editing.h"

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

SmallVector<Instruction*> instructions_in(const Loop& loop) {
  SmallVector<Instruction*> all;
  for (BasicBlock* block : loop.blocks()) append_range(all, make_pointer_range(*block));
  return all;
}

/// A taint analysis: finds what the loop's atomic and volatile reads can influence within that loop.
class Influence {
 public:
  Influence(const Loop& loop, ArrayRef<Instruction*> body, FunctionAnalysisManager& analyses)
      : loop_(loop), body_(body), analyses_(analyses), function_(*loop.getHeader()->getParent()) {}

  bool reaches_exit() {
    const bool has_fence = any_of(body_, IsaPred<FenceInst>);
    for (const Instruction* instruction : body_) {
      const Value* address = address_read(*instruction);
      if (address && (has_fence || instruction->isAtomic() || instruction->isVolatile()) &&
          !is_contained({private_space, constant_space}, address->getType()->getPointerAddressSpace()))
        influenced_.insert(instruction);
    }
    // NOLINTNEXTLINE(modernize-loop-convert): the set grows in the loop.
    for (size_t i = 0; i < influenced_.size(); ++i) {
      const Instruction& instruction = *influenced_[i];
      if (instruction.isTerminator() && !follow_branch(*instruction.getParent())) return true;
      // Atomic writes need no following: a plain read of one would be a data race, and atomic reads are
      // already tainted.
      if (const Value* address = address_written(instruction); address && !instruction.isAtomic())
        follow_write(getUnderlyingObject(address, 0));
      for (const User* user : instruction.users())
        if (loop_.contains(cast<Instruction>(user))) influenced_.insert(cast<Instruction>(user));
    }
    return false;
  }

 private:
  /// Taints the writes and phis that are control-dependent on a branch. Returns false if the loop's exit is
  /// too.
  bool follow_branch(const BasicBlock& branching) {
    const DomTreeNode* join =
        analyses_.getResult<PostDominatorTreeAnalysis>(function_)[&branching]->getIDom();
    SmallSetVector<const BasicBlock*, 8> decided(succ_begin(&branching), succ_end(&branching));
    for (size_t i = 0; i < decided.size(); ++i) {
      const BasicBlock* block = decided[i];
      if (!loop_.contains(block)) return false;
      for (const PHINode& phi : block->phis()) influenced_.insert(&phi);
      if (block == join->getBlock()) continue;
      for (const Instruction& instruction : *block)
        if (address_written(instruction)) influenced_.insert(&instruction);
      decided.insert(succ_begin(block), succ_end(block));
    }
    return true;
  }

  void follow_write(const Value* object) {
    if (!written_.insert(object).second) return;
    for (const Instruction* instruction : body_) {
      const Value* address = address_read(*instruction);
      if (address && may_share_object(address, object, analyses_.getResult<AAManager>(function_)))
        influenced_.insert(instruction);
    }
  }

  const Loop& loop_;
  ArrayRef<Instruction*> body_;
  FunctionAnalysisManager& analyses_;
  Function& function_;
  SmallSetVector<const Instruction*, 16> influenced_;
  SmallPtrSet<const Value*, 8> written_;
};

/// A conditional exit from the loop that is evaluated in every iteration.
struct ExitTest {
  Value* condition;
  bool leaves_if;
};

SmallVector<ExitTest> tests_in_every_iteration(const Loop& loop, const DominatorTree& dominators) {
  SmallVector<BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  SmallVector<ExitTest> tests;
  for (const BasicBlock* block : exiting) {
    const auto* branch = dyn_cast<BranchInst>(block->getTerminator());
    if (branch && dominators.dominates(block, loop.getLoopLatch()))
      tests.push_back({branch->getCondition(), !loop.contains(branch->getSuccessor(0))});
  }
  return tests;
}

/// Simplifies a value, assuming that the compare-and-swap of the same iteration succeeded or failed.
Value* given_outcome(Value* value, AtomicCmpXchgInst& swap, bool succeeded, unsigned depth = 6) {
  if (match(value, m_ExtractValue<1>(m_Specific(&swap))))
    return ConstantInt::getBool(value->getType(), succeeded);
  if (match(value, m_ExtractValue<0>(m_Specific(&swap)))) return succeeded ? swap.getCompareOperand() : value;
  if (depth == 0 || !isa<CastInst, CmpInst, SelectInst, BinaryOperator, FreezeInst>(value)) return value;
  auto* instruction = cast<Instruction>(value);
  SmallVector<Value*> operands;
  for (Value* operand : instruction->operand_values())
    operands.push_back(given_outcome(operand, swap, succeeded, depth - 1));
  // Some loops compare the two values as floats. With a NaN they spin whatever other work-items do, so NaNs
  // are ignored.
  if (const auto* test = dyn_cast<FCmpInst>(value); test && operands[0] == operands[1])
    return ConstantInt::getBool(value->getType(), CmpInst::isTrueWhenEqual(test->getUnorderedPredicate()));
  Value* simpler = simplifyInstructionWithOperands(instruction, operands, {swap.getDataLayout()});
  return simpler ? simpler : value;
}

Value* without_bit_casts(Value* value) {
  while (const auto* cast = dyn_cast<BitCastInst>(value)) value = cast->getOperand(0);
  return value;
}

/// True for a retry loop around `swap`. If no other work-item interferes, such a loop ends in its second
/// iteration.
bool retries_until_swapped(const Loop& loop, AtomicCmpXchgInst& swap, ArrayRef<ExitTest> tests) {
  Value* expected = without_bit_casts(swap.getCompareOperand());
  if (const auto* phi = dyn_cast<PHINode>(expected); phi && phi->getParent() == loop.getHeader())
    expected =
        without_bit_casts(given_outcome(phi->getIncomingValueForBlock(loop.getLoopLatch()), swap, false));
  const auto* load = dyn_cast<LoadInst>(expected);
  const bool expects_last_seen =
      match(expected, m_ExtractValue<0>(m_Specific(&swap))) ||
      (load && loop.contains(load) &&
       load->getPointerOperand()->stripPointerCasts() == swap.getPointerOperand()->stripPointerCasts());
  return expects_last_seen && any_of(tests, [&](const ExitTest& test) {
           return given_outcome(test.condition, swap, true) ==
                  ConstantInt::getBool(swap.getContext(), test.leaves_if);
         });
}

/// True if the value is the result of `ticket`, possibly extended, scaled by positive constants or offset by
/// loop-invariant amounts.
bool grows_with(Value* value, const AtomicRMWInst& ticket, const Loop& loop) {
  Value* inner = nullptr;
  Value* offset = nullptr;
  if (match(value, m_ZExtOrSExt(m_Value(inner))) || match(value, m_Shl(m_Value(inner), m_Constant())) ||
      match(value, m_Mul(m_Value(inner), m_StrictlyPositive())))
    return grows_with(inner, ticket, loop);
  if (!match(value, m_AddLike(m_Value(inner), m_Value(offset)))) return value == &ticket;
  if (loop.isLoopInvariant(inner)) std::swap(inner, offset);
  return loop.isLoopInvariant(offset) && grows_with(inner, ticket, loop);
}

/// True if the loop ends when the result of `ticket` passes a fixed limit, and nothing else in it writes that
/// counter.
bool counts_to_limit(const Loop& loop, const AtomicRMWInst& ticket, ArrayRef<ExitTest> tests,
                     ArrayRef<Instruction*> body, AAResults& aliases) {
  const auto* step = dyn_cast<ConstantInt>(ticket.getValOperand());
  if (!step || step->isZero() ||
      !is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub}, ticket.getOperation()))
    return false;
  const bool rises = step->isNegative() == (ticket.getOperation() == AtomicRMWInst::Sub);
  const auto is_limit = [&](const ExitTest& test) {
    const auto* compare = dyn_cast<ICmpInst>(test.condition);
    if (!compare) return false;
    CmpInst::Predicate leaves = test.leaves_if ? compare->getPredicate() : compare->getInversePredicate();
    const unsigned moving = loop.isLoopInvariant(compare->getOperand(0)) ? 1 : 0;
    if ((moving == 0) != rises) leaves = CmpInst::getSwappedPredicate(leaves);
    return (ICmpInst::isGT(leaves) || ICmpInst::isGE(leaves)) &&
           loop.isLoopInvariant(compare->getOperand(1 - moving)) &&
           grows_with(compare->getOperand(moving), ticket, loop);
  };
  return any_of(tests, is_limit) && none_of(body, [&](const Instruction* other) {
           const Value* address = address_written(*other);
           return other != &ticket && address &&
                  may_share_object(address, ticket.getPointerOperand(), aliases);
         });
}

}  // namespace

bool may_share_object(const Value* a, const Value* b, AAResults& aliases) {
  return !aliases.isNoAlias(MemoryLocation::getBeforeOrAfter(a), MemoryLocation::getBeforeOrAfter(b));
}

bool may_wait(const Loop& loop, FunctionAnalysisManager& analyses) {
  const SmallVector<Instruction*> body = instructions_in(loop);
  if (!Influence(loop, body, analyses).reaches_exit()) return false;

  Function& function = *loop.getHeader()->getParent();
  const SmallVector<ExitTest> tests =
      tests_in_every_iteration(loop, analyses.getResult<DominatorTreeAnalysis>(function));
  return none_of(body, [&](Instruction* update) {
    if (!isa<AtomicCmpXchgInst, AtomicRMWInst>(update) || !loop.isLoopInvariant(update->getOperand(0)))
      return false;
    if (auto* swap = dyn_cast<AtomicCmpXchgInst>(update)) return retries_until_swapped(loop, *swap, tests);
    return counts_to_limit(loop, *cast<AtomicRMWInst>(update), tests, body,
                           analyses.getResult<AAManager>(function));
  });
}

}  // namespace weft
