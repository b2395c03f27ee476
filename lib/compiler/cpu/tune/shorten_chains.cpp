#include <llvm/IR/Module.h>

#include <map>

#include "compiler/cpu/tune/passes.h"
#include "compiler/ir/editing.h"

namespace weft {

using namespace llvm;

namespace {

/// True for a vector addition or a scalar xor. Scalar additions are mostly addresses, which are best left
/// alone, and vector xors already combine into one three-operand instruction.
bool is_sum(const Value* value) {
  const auto* sum = dyn_cast<BinaryOperator>(value);
  return sum && sum->getOpcode() == (sum->getType()->isVectorTy() ? Instruction::Add : Instruction::Xor);
}

/// True if the value's only use is in a larger sum in the same block.
bool is_partial_sum(const Value* value) {
  return is_sum(value) && value->hasOneUse() && is_sum(value->user_back()) &&
         cast<Instruction>(value->user_back())->getParent() == cast<Instruction>(value)->getParent();
}

/// Loads a constant term from memory, since the code generator would move a visible constant back to the end
/// of the sum.
Value* hidden(IRBuilderBase& builder, Value* term) {
  auto* constant = dyn_cast<Constant>(term);
  Constant* element = constant && term->getType()->isVectorTy() ? constant->getSplatValue() : nullptr;
  if (!element) return term;
  auto* variable = new GlobalVariable(*builder.GetInsertBlock()->getModule(), element->getType(),
                                      /*isConstant=*/true, GlobalValue::PrivateLinkage, element, "term");
  return builder.CreateVectorSplat(cast<VectorType>(term->getType())->getElementCount(),
                                   builder.CreateLoad(element->getType(), variable));
}

class BlockChains {
 public:
  bool shorten(BasicBlock& block) {
    for (Instruction& instruction : make_early_inc_range(block)) {
      if (is_sum(&instruction) && !is_partial_sum(&instruction))
        reorder(instruction);
      else
        note_depth(instruction);
    }
    return changed_;
  }

 private:
  void note_depth(const Instruction& instruction) {
    unsigned depth = 0;
    for (const Value* operand : instruction.operand_values())
      depth = std::max(depth, depths_.lookup(operand));
    depths_[&instruction] = depth + 1;
  }

  void reorder(Instruction& sum) {
    SmallVector<Instruction*> sums{&sum};
    std::multimap<unsigned, Value*> terms;  // Keyed by depth.
    for (size_t i = 0; i < sums.size(); ++i) {
      for (Value* operand : sums[i]->operand_values())
        if (is_partial_sum(operand))
          sums.push_back(cast<Instruction>(operand));
        else
          terms.emplace(depths_.lookup(operand), operand);
    }
    if (sums.size() == 1) return note_depth(sum);
    changed_ = true;
    IRBuilder<> builder(&sum);
    Value* total = hidden(builder, terms.begin()->second);
    for (Value* term : make_second_range(drop_begin(terms))) {
      total = builder.Insert(
          BinaryOperator::Create(cast<BinaryOperator>(sum).getOpcode(), total, hidden(builder, term)));
      note_depth(*cast<Instruction>(total));
    }
    sum.replaceAllUsesWith(total);
    for (Instruction* old : sums) {
      depths_.erase(old);
      old->eraseFromParent();
    }
  }

  DenseMap<const Value*, unsigned> depths_;  ///< The length of the dependence chain up to each value.
  bool changed_ = false;
};

}  // namespace

bool shorten_chains(Function& function) {
  bool changed = false;
  for (BasicBlock& block : function) changed |= BlockChains().shorten(block);
  return changed;
}

}  // namespace weft
