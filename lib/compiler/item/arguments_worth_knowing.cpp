#include "compiler/item/arguments_worth_knowing.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft {

using namespace llvm;

namespace {

/// Returns the values that are computed from the argument, and otherwise only from other arguments and
/// constants.
SmallSetVector<const Value*, 16> derived_from(const Argument& argument) {
  const auto is_fixed = [](const auto& self, const Value* value, unsigned depth) -> bool {
    if (isa<Argument, Constant>(value)) return true;
    return depth > 0 &&
           isa<BinaryOperator, CastInst, CmpInst, SelectInst, FreezeInst, MinMaxIntrinsic>(value) &&
           all_of(cast<User>(value)->operand_values(),
                  [&](const Value* v) { return self(self, v, depth - 1); });
  };
  SmallSetVector<const Value*, 16> values;
  values.insert(&argument);
  for (size_t i = 0; i < values.size(); ++i) {
    for (const User* user : values[i]->users())
      if (is_fixed(is_fixed, user, 6)) values.insert(user);
  }
  return values;
}

bool ends_loop(const Instruction& instruction, const LoopInfo& loops) {
  const Loop* loop = loops.getLoopFor(instruction.getParent());
  return loop && isa<ICmpInst>(instruction) && any_of(instruction.users(), [&](const User* user) {
           return isa<BranchInst>(user) && loop->contains(cast<BranchInst>(user)) &&
                  loop->isLoopExiting(cast<BranchInst>(user)->getParent());
         });
}

}  // namespace

std::vector<uint32_t> arguments_worth_knowing(Function& item) {
  const DominatorTree dominators(item);
  const LoopInfo loops(dominators);
  const auto gains = [&](const Use& use) {
    const auto& user = cast<Instruction>(*use.getUser());
    return (user.isIntDivRem() && use.getOperandNo() == 1) || ends_loop(user, loops);
  };
  std::vector<uint32_t> indices;
  for (const Argument& argument : item.args()) {
    if (argument.getType()->isIntegerTy() &&
        any_of(derived_from(argument), [&](const Value* value) { return any_of(value->uses(), gains); }))
      indices.push_back(argument.getArgNo());
  }
  return indices;
}

}  // namespace weft
