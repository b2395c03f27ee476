#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include <deque>

#include "abi/launch_record.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/reach.h"
#include "compiler/ir/read_only_arguments.h"
#include "compiler/simt/differences.h"
#include "compiler/simt/passes.h"

namespace weft {

using namespace llvm;

namespace {

/// The most operations of the fused code. A longer kernel has enough independent work already, and would lose
/// occupancy to its registers.
constexpr unsigned most_operations = 600;
constexpr unsigned most_carried = 32;

bool prevents_fusion(const Instruction& instruction) {
  return isa<AllocaInst>(instruction) || instruction.hasMetadata(program_assembly) ||
         is_contained({Primitive::group_scratch, Primitive::printf_buffer}, primitive_of(&instruction));
}

bool has_local_memory_or_collectives(Function& item) {
  return any_of(instructions(item), [](const Instruction& instruction) {
    return is_collective(primitive_of(&instruction)) ||
           any_of(instruction.operand_values(),
                  [](const Value* operand) { return is_local_object(*operand); });
  });
}

SmallVector<CallInst*> group_ids(Function& item, unsigned dimension) {
  SmallVector<CallInst*> ids = calls_to(item, Primitive::group_id);
  erase_if(ids, [&](const CallInst* id) { return dimension_of(id) != dimension; });
  return ids;
}

/// Returns the bounds checks at the kernel's start: branches to the return, before any side effect.
SmallVector<BranchInst*> find_guards(Function& item) {
  SmallVector<BranchInst*> guards;
  if (has_local_memory_or_collectives(item)) return guards;  // Its threads cannot go separate ways.
  for (BasicBlock* block = &item.getEntryBlock();
       none_of(*block, std::mem_fn(&Instruction::mayWriteToMemory));) {
    auto* branch = dyn_cast<BranchInst>(block->getTerminator());
    if (!branch || branch->isUnconditional()) break;
    const auto returns = [&](unsigned side) { return isa<ReturnInst>(branch->getSuccessor(side)->front()); };
    if (IRBuilder<> builder(branch); returns(0)) InvertBranch(branch, builder);
    block = branch->getSuccessor(0);
    if (!returns(1) || !block->getSinglePredecessor()) break;
    guards.push_back(branch);
  }
  return guards;
}

struct Work {
  unsigned operations = 0;  ///< Those that each group does for itself.
  unsigned carried = 0;     ///< Of those, the values that loops carry.
  unsigned shared = 0;      ///< A rough cost of the others.
};

Work count_work(Function& item, const Differences& differences) {
  const LoopInfo loops{DominatorTree(item)};
  Work work;
  for (const Instruction& instruction : instructions(item)) {
    const auto* vector = dyn_cast<FixedVectorType>(instruction.getType());
    const unsigned elements = vector ? vector->getNumElements() : 1;
    if (differences.differs(&instruction)) {
      work.operations += elements;
      if (isa<PHINode>(instruction) && loops.isLoopHeader(instruction.getParent())) work.carried += elements;
    } else {
      work.shared +=
          (isa<LoadInst>(instruction) ? 8 : 1) * (1 + 8 * loops.getLoopDepth(instruction.getParent()));
    }
  }
  return work;
}

/// Chooses the dimension along which groups share the most work.
GroupFusion choose_fusion(Function& item, const FusionOffer& offer, ArrayRef<BranchInst*> guards) {
  GroupFusion best;
  unsigned most_shared = 0;
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    if (!offer.dimensions[dimension] || group_ids(item, dimension).empty()) continue;
    const Differences differences(item, dimension, guards);
    const Work work = count_work(item, differences);
    const uint32_t count = bit_floor(
        std::min({offer.most, most_operations / work.operations, most_carried / std::max(work.carried, 1U)}));
    if (count < 2 || !differences.has_simple_regions() || work.shared <= most_shared) continue;
    best = {count, dimension};
    most_shared = work.shared;
  }
  return best;
}

class Fuser {
 public:
  Fuser(Function& item, GroupFusion fusion) : item_(item), fusion_(fusion), copies_(fusion.count - 1) {}

  void fuse(ArrayRef<BranchInst*> guards, uint64_t variable_bytes, uint64_t argument_bytes) {
    const Differences differences(item_, fusion_.dimension, guards);
    SmallVector<Instruction*> different;
    for (Instruction& instruction : instructions(item_))
      if (differences.differs(&instruction) && !instruction.isTerminator()) different.push_back(&instruction);
    const SmallVector<CallInst*> ids = group_ids(item_, fusion_.dimension);
    BasicBlock* body = &item_.getEntryBlock();
    const SmallVector<BasicBlock*> blocks(make_pointer_range(item_));

    IRBuilder<> builder(BasicBlock::Create(item_.getContext(), "fusion", &item_, body));
    copy_local_memory(builder, variable_bytes, argument_bytes);
    BasicBlock* one_by_one = choose_groups(builder, blocks, ids);
    for (const Differences::Region& region : differences.outermost_regions()) repeat(region);
    for (Instruction* instruction : different)
      if (!copies_.front().count(instruction)) repeat(*instruction);
    for (const auto& [clone, copy] : clones_)
      RemapInstruction(clone, *copy, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges);
    for (BranchInst* guard : guards) require_agreement(*guard, *one_by_one);
    for (CallInst* id : ids) replace(*id, first_id_);
  }

 private:
  /// Local memory holds every group's variables, and then every group's arguments.
  void copy_local_memory(IRBuilderBase& builder, uint64_t variable_bytes, uint64_t argument_bytes) {
    for (GlobalVariable* variable : find_reach(item_).variables) {
      if (!is_local_object(*variable)) continue;
      for (ValueToValueMapTy& copy : copies_) {
        auto* own =
            new GlobalVariable(*item_.getParent(), variable->getValueType(), false, variable->getLinkage(),
                               variable->getInitializer(), variable->getName(), nullptr,
                               GlobalValue::NotThreadLocal, local_space);
        own->setAlignment(variable->getAlign());
        copy[variable] = own;
      }
    }
    for (Argument& argument : item_.args()) {
      if (!is_local_object(argument)) continue;
      const auto moved = [&](uint64_t bytes) {
        return builder.Insert(
            GetElementPtrInst::Create(builder.getInt8Ty(), &argument, builder.getInt32(bytes)));
      };
      const uint64_t start = copies_.size() * variable_bytes;
      Instruction* first = moved(start);
      argument.replaceUsesWithIf(first, [&](const Use& use) { return use.getUser() != first; });
      for (auto [index, copy] : enumerate(copies_)) copy[first] = moved(start + (index + 1) * argument_bytes);
    }
  }

  /// Ends the entry block. The first blocks of the grid run the fused code, and each of the rest one
  /// left-over group. Returns a block that runs a fused block's groups one by one.
  BasicBlock* choose_groups(IRBuilderBase& builder, ArrayRef<BasicBlock*> body, ArrayRef<CallInst*> ids) {
    const auto ask = [&](Primitive query) {
      return builder.CreateTrunc(emit_query(builder, query, fusion_.dimension), builder.getInt32Ty());
    };
    const auto add = [&](Value* a, Value* b) { return builder.CreateAdd(a, b, "", true, true); };
    const auto as_id = [&](Value* number) {
      return builder.CreateZExt(number, size_type(builder), "", true);
    };
    Value* others = builder.getInt32(fusion_.count - 1);
    Value* own = ask(Primitive::group_id);
    Value* block = builder.CreateNUWSub(own, ask(Primitive::first_group));
    Value* fused_blocks = builder.CreateUDiv(ask(Primitive::box_groups), builder.getInt32(fusion_.count));
    Value* is_fused = builder.CreateICmpULT(block, fused_blocks);
    Value* first =
        add(own, builder.CreateNUWMul(builder.CreateSelect(is_fused, block, fused_blocks), others));
    first_id_ = as_id(first);
    for (auto [index, copy] : enumerate(copies_)) {
      Value* id = as_id(add(first, builder.getInt32(index + 1)));
      for (CallInst* query : ids) copy[query] = id;
    }
    BasicBlock* one_by_one = add_block(builder, "one_by_one");
    builder.CreateCondBr(is_fused, body.front(), one_by_one);

    builder.SetInsertPoint(one_by_one);
    emit_counted_loop(builder,
                      builder.CreateSelect(is_fused, builder.getInt32(fusion_.count), builder.getInt32(1)),
                      "group", [&](Value* index) {
                        Value* id = as_id(add(first, index));
                        BasicBlock* next = add_block(builder, "next_group");
                        ValueToValueMapTy plain;
                        SmallVector<BasicBlock*> blocks;
                        for (BasicBlock* original : body)
                          plain[original] = blocks.emplace_back(CloneBasicBlock(original, plain, "", &item_));
                        remapInstructionsInBlocks(blocks, plain);
                        for (CallInst* query : ids) replace(*cast<Instruction>(plain[query]), id);
                        for (BasicBlock* clone : blocks)
                          if (isa<ReturnInst>(clone->getTerminator()))
                            ReplaceInstWithInst(clone->getTerminator(), BranchInst::Create(next));
                        builder.CreateBr(blocks.front());
                        builder.SetInsertPoint(next);
                      });
    builder.CreateRetVoid();
    const LoopInfo loops{DominatorTree(item_)};
    addStringMetadataToLoop(loops.getLoopFor(one_by_one->getSingleSuccessor()), "llvm.loop.unroll.count", 1);
    return one_by_one;
  }

  /// Each further group does the instruction straight after the one before it.
  void repeat(Instruction& instruction) {
    Instruction* last = &instruction;
    for (ValueToValueMapTy& copy : copies_) {
      Instruction* clone = instruction.clone();
      clone->insertAfter(std::exchange(last, clone));
      copy[&instruction] = clone;
      clones_.emplace_back(clone, &copy);
    }
  }

  /// Each further group runs the whole region after the one before it.
  void repeat(const Differences::Region& region) {
    SmallVector<BasicBlock*> blocks{SplitBlock(region.branch->getParent(), region.branch)};
    append_range(blocks, region.blocks);
    SmallSetVector<BasicBlock*, 4> exiting;
    for (BasicBlock* from : predecessors(region.join))
      if (is_contained(blocks, from)) exiting.insert(from);
    BasicBlock* end =
        blocks.emplace_back(SplitBlockPredecessors(region.join, exiting.getArrayRef(), ".fused"));

    BasicBlock* last = end;
    for (ValueToValueMapTy& copy : copies_) {
      ValueToValueMapTy places;
      SmallVector<BasicBlock*> clones;
      for (BasicBlock* block : blocks)
        places[block] = clones.emplace_back(CloneBasicBlock(block, copy, "", &item_));
      remapInstructionsInBlocks(clones, places);
      for (BasicBlock* block : clones)
        for (Instruction& clone : *block) clones_.emplace_back(&clone, &copy);
      clones.back()->getTerminator()->setSuccessor(0, region.join);
      std::exchange(last, clones.back())->getTerminator()->setSuccessor(0, clones.front());
    }
    region.join->replacePhiUsesWith(end, last);
  }

  /// The fused code goes on only if every group passes the check. Otherwise the thread starts again.
  void require_agreement(BranchInst& guard, BasicBlock& one_by_one) {
    IRBuilder<> builder(&guard);
    Value* condition = guard.getCondition();
    Value* all = condition;
    for (const ValueToValueMapTy& copy : copies_)
      if (Value* own = copy.lookup(condition)) all = builder.CreateAnd(all, own);
    guard.setCondition(all);
    guard.setSuccessor(1, &one_by_one);
  }

  Function& item_;
  GroupFusion fusion_;
  Value* first_id_ = nullptr;
  std::deque<ValueToValueMapTy> copies_;  ///< For each group but the first, its own values.
  SmallVector<std::pair<Instruction*, ValueToValueMapTy*>> clones_;
};

}  // namespace

GroupFusion fuse_groups(Function& item, const FusionOffer& offer, const KernelSignature& signature,
                        Optimizer& optimizer) {
  if (any_of(instructions(item), prevents_fusion)) return {};
  optimizer.run(item, "simplifycfg,mergereturn");
  for (GlobalVariable* variable : find_reach(item).variables)
    if (is_local_object(*variable)) convertUsersOfConstantsToInstructions(variable);
  const SmallVector<BranchInst*> guards = find_guards(item);
  const GroupFusion fusion = choose_fusion(item, offer, guards);
  const uint64_t variable_bytes = alignTo(signature.local_bytes, memory_alignment);
  if (fusion.count > 1) Fuser(item, fusion).fuse(guards, variable_bytes, offer.local_bytes - variable_bytes);
  return fusion;
}

}  // namespace weft
