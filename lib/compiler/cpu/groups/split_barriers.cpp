#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>

#include "compiler/cpu/analysis/divergence.h"
#include "compiler/cpu/analysis/marks.h"
#include "compiler/cpu/groups/passes.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

/// A value that takes more instructions than this to recompute after a barrier is saved in memory instead.
constexpr int recompute_limit = 14;
/// In lockstep, each region gets its own copy of the blocks that it reaches. The code may grow by this
/// factor.
constexpr size_t growth_limit = 3;

/// Returns the values that depend on loads from local memory. Even if uniform, they may differ between gangs:
/// LLVM may have hoisted the load out of a branch that one work-item takes, so that later gangs run it after
/// that work-item's next store.
SmallSetVector<const Value*, 16> follow_local_loads(Function& gang) {
  SmallSetVector<const Value*, 16> values;
  for (const LoadInst* load : find_all<LoadInst>(gang))
    if (load->getPointerAddressSpace() == local_space) values.insert(load);
  for (size_t i = 0; i < values.size(); ++i) values.insert(values[i]->user_begin(), values[i]->user_end());
  return values;
}

/// Repairs the uses that are no longer dominated by their definitions after the cut, by recomputing or saving
/// the values.
class Crossings {
 public:
  Crossings(Function& gang, const Divergence& divergence, Regions& regions)
      : gang_(gang),
        divergence_(divergence),
        regions_(regions),
        dominators_(gang),
        from_local_memory_(follow_local_loads(gang)) {}

  void repair() {
    SmallVector<Use*> cut_off;
    for (Instruction& instruction : instructions(gang_))
      for (Use& use : instruction.operands())
        if (!dominators_.dominates(use.get(), use)) cut_off.push_back(&use);
    // Replace the uses only at the end, because recomputing a value clones the original instructions.
    SmallVector<Value*> replacements;
    DenseMap<std::pair<Value*, Instruction*>, Value*> restored;
    for (const Use* use : cut_off) {
      auto* user = cast<Instruction>(use->getUser());
      if (const auto* phi = dyn_cast<PHINode>(user)) user = phi->getIncomingBlock(*use)->getTerminator();
      Value*& value = restored[{use->get(), user}];
      if (!value) value = restore(use->get(), user);
      replacements.push_back(value);
    }
    for (auto [use, value] : zip(cut_off, replacements)) use->set(value);
  }

 private:
  bool is_shared(const Instruction& value) const {
    return regions_.lockstep && divergence_.shape(&value).uniform() && !from_local_memory_.contains(&value);
  }

  static bool is_cheap(const Instruction& value) {
    if (value.isIntDivRem() || value.getOpcode() == Instruction::FDiv) return false;
    return is_query(primitive_of(&value)) || isa<BinaryOperator, CastInst, GetElementPtrInst, CmpInst,
                                                 SelectInst, InsertElementInst, ShuffleVectorInst>(value);
  }

  /// True if the value can be recomputed from queries and shared values. Subtracts the cost from `budget`.
  bool fits(const Instruction& value, int& budget) const {
    if (!is_cheap(value) || --budget < 0) return false;
    return all_of(value.operand_values(), [&](const Value* operand) {
      const auto* source = dyn_cast<Instruction>(operand);
      return !source || isa<AllocaInst>(source) || is_shared(*source) || fits(*source, budget);
    });
  }

  /// True if the value can be recomputed from queries alone. That is preferred even for a shared value,
  /// because the optimiser can then analyse it.
  static bool follows_from_queries(const Value* value, int& budget) {
    const auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction) return true;
    if (!is_cheap(*instruction) || --budget < 0) return false;
    return all_of(instruction->operand_values(), [&](auto* v) { return follows_from_queries(v, budget); });
  }

  Value* restore(Value* value, Instruction* before) {
    if (dominators_.dominates(value, before)) return value;
    auto& original = cast<Instruction>(*value);
    int budget = recompute_limit;
    if (is_shared(original) ? follows_from_queries(value, budget) : fits(original, budget)) {
      Instruction* copy = original.clone();
      for (Use& operand : copy->operands()) operand = restore(operand, before);
      return IRBuilder<>(before).Insert(copy, original.getName());
    }
    AllocaInst* variable = variable_for(original);
    return IRBuilder<>(before).CreateAlignedLoad(original.getType(), variable, variable->getAlign(),
                                                 original.getName());
  }

  AllocaInst* variable_for(Instruction& value) {
    AllocaInst*& variable = variables_[&value];
    if (variable) return variable;
    variable = allocate(gang_, value.getType(), value.getName() + ".saved");
    new StoreInst(&value, variable, false, variable->getAlign(), *value.getInsertionPointAfterDef());
    if (is_shared(value)) {
      mark(*variable, marks::shared);
      regions_.shared_values.push_back(variable);
    }
    return variable;
  }

  Function& gang_;
  const Divergence& divergence_;
  Regions& regions_;
  DominatorTree dominators_;
  SmallSetVector<const Value*, 16> from_local_memory_;
  DenseMap<const Value*, AllocaInst*> variables_;
};

void cut(Function& gang, ArrayRef<CallInst*> stops, Regions& regions) {
  const SmallVector<ReturnInst*> returns = find_all<ReturnInst>(gang);
  regions.entries.push_back(split_off_allocas(gang));

  IRBuilder<> builder(BasicBlock::Create(gang.getContext(), "suspend", &gang));
  PHINode* next = builder.CreatePHI(builder.getInt32Ty(), stops.size() + 1, "next");
  regions.suspend = emit_call(builder, Primitive::suspend, next);
  builder.CreateRetVoid();

  const auto end_with = [&](BasicBlock* block, int region) {
    block->getTerminator()->eraseFromParent();
    BranchInst::Create(next->getParent(), block);
    next->addIncoming(ConstantInt::getSigned(next->getType(), region), block);
  };
  for (CallInst* stop : stops) {
    BasicBlock* block = stop->getParent();
    const int region = regions.entries.size();
    regions.entries.push_back(block->splitBasicBlock(stop, "region" + Twine(region)));
    end_with(block, region);
    stop->eraseFromParent();
  }
  for (ReturnInst* exit : returns) end_with(exit->getParent(), Regions::done);

  builder.SetInsertPoint(BasicBlock::Create(gang.getContext(), "dispatch", &gang, regions.entries.front()));
  gang.getEntryBlock().getTerminator()->setSuccessor(0, builder.GetInsertBlock());
  regions.dispatch =
      builder.CreateSwitch(emit_query(builder, Primitive::resume_point), regions.entries.front());
  for (unsigned region = 1; region < regions.entries.size(); ++region)
    regions.dispatch->addCase(builder.getInt32(region), regions.entries[region]);
}

bool regions_overlap_little(const Function& gang, const Regions& regions) {
  const size_t limit = growth_limit * gang.getInstructionCount();
  size_t size = 0;
  for (const BasicBlock* entry : regions.entries) {
    for (const BasicBlock* block : depth_first(entry)) size += block->size();
    if (size > limit) return false;
  }
  return true;
}

}  // namespace

Regions split_barriers(Function& gang) {
  Regions regions;
  SmallVector<CallInst*> stops = calls_to(gang, Primitive::barrier);
  regions.first_yield = stops.size() + 1;
  append_range(stops, calls_to(gang, Primitive::yield));
  if (stops.empty()) {
    cut(gang, stops, regions);
    return regions;
  }

  const Divergence divergence = Divergence::between_gangs(gang);
  regions.lockstep = all_of(stops, [&](const CallInst* stop) {
    return primitive_of(stop) == Primitive::barrier && divergence.all_active(stop->getParent());
  });
  cut(gang, stops, regions);
  regions.lockstep = regions.lockstep && regions_overlap_little(gang, regions);
  Crossings(gang, divergence, regions).repair();
  return regions;
}

}  // namespace weft
