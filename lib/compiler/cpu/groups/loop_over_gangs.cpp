#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/cpu/analysis/group_extent.h"
#include "compiler/cpu/analysis/marks.h"
#include "compiler/cpu/groups/passes.h"
#include "compiler/ir/editing.h"

namespace weft {

using namespace llvm;

namespace {

/// The position of the current gang, inside the loops over a work-group's gangs.
struct GangPosition {
  std::array<Value*, 3> local_id{};
  Value* index = nullptr;
};

class GangLoops {
 public:
  GangLoops(Function& function, const Regions& regions, const Tiling& tiling)
      : function_(function),
        regions_(regions),
        steps_{tiling.gang.lanes, tiling.gang.rows, 1},
        builder_(function.getContext()) {
    function.getEntryBlock().getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(&function.getEntryBlock());
    for (unsigned d = 0; d < 3; ++d)
      counts_[d] = builder_.CreateUDiv(
          builder_.CreateAdd(emit_extent(builder_, tiling, d), size(steps_[d] - 1)), size(steps_[d]));
    count_ = builder_.CreateMul(builder_.CreateMul(counts_[0], counts_[1]), counts_[2], "gangs");
  }

  void build() {
    if (regions_.entries.size() > 1) replicate_variables();
    regions_.lockstep ? run_in_lockstep() : run_until_all_are_done();
    builder_.CreateRetVoid();
    EliminateUnreachableBlocks(function_);
    for (const auto& [variable, copies] : copies_) variable->eraseFromParent();
  }

 private:
  Value* size(uint64_t value) { return ConstantInt::get(size_type(builder_), value); }
  Constant* region_number(int region) { return ConstantInt::getSigned(builder_.getInt32Ty(), region); }

  void replicate_variables() {
    for (AllocaInst* variable : find_all<AllocaInst>(function_)) {
      if (variable->hasMetadata(marks::shared)) continue;
      const uint64_t bytes =
          alignTo(*variable->getAllocationSize(function_.getDataLayout()), variable->getAlign());
      AllocaInst* copies =
          builder_.CreateAlloca(ArrayType::get(builder_.getInt8Ty(), bytes), count_, variable->getName());
      copies->setAlignment(variable->getAlign());
      copies_[variable] = copies;
    }
  }

  void for_each_gang(function_ref<void(const GangPosition&)> body) {
    emit_counted_loop(builder_, counts_[2], "z", [&](Value* z) {
      emit_counted_loop(builder_, counts_[1], "y", [&](Value* y) {
        emit_counted_loop(builder_, counts_[0], "x", [&](Value* x) {
          const auto times = [&](Value* a, Value* b) { return builder_.CreateMul(a, b, "", true, true); };
          const auto plus = [&](Value* a, Value* b) { return builder_.CreateAdd(a, b, "", true, true); };
          body({.local_id = {times(x, size(steps_[0])), times(y, size(steps_[1])), z},
                .index = plus(times(plus(times(z, counts_[1]), y), counts_[0]), x)});
        });
      });
    });
  }

  /// Emits a copy of the blocks that are reachable from `entry`, for one gang. Returns the next region's
  /// number.
  PHINode* run(BasicBlock* entry, const GangPosition& place, Value* resume_point) {
    ValueToValueMapTy map;
    SmallVector<BasicBlock*> blocks;
    for (BasicBlock* block : depth_first(entry)) {
      blocks.push_back(CloneBasicBlock(block, map, "", &function_));
      map[block] = blocks.back();
    }
    SmallVector<std::pair<Instruction*, Value*>> answers;
    for (BasicBlock* block : blocks) {
      for (PHINode& phi : block->phis())
        phi.removeIncomingValueIf([&](unsigned i) { return map.count(phi.getIncomingBlock(i)) == 0; }, false);
      for (Instruction& instruction : *block) {
        select_own_variables(instruction, place, map);
        if (Value* value = answer(instruction, place, resume_point))
          answers.emplace_back(&instruction, value);
      }
    }
    remapInstructionsInBlocks(blocks, map);
    for (const auto& [query, value] : answers) replace(*query, value);

    builder_.CreateBr(blocks.front());
    if (map.count(regions_.suspend) == 0) return never_ends();
    auto* suspend = cast<CallInst>(map[regions_.suspend]);
    auto* next = cast<PHINode>(suspend->getArgOperand(0));
    suspend->getParent()->getTerminator()->eraseFromParent();
    suspend->eraseFromParent();
    builder_.SetInsertPoint(next->getParent());
    return next;
  }

  PHINode* never_ends() {
    builder_.SetInsertPoint(add_block(builder_, "never"));
    return builder_.CreatePHI(builder_.getInt32Ty(), 0);
  }

  void select_own_variables(const Instruction& instruction, const GangPosition& place,
                            ValueToValueMapTy& map) {
    for (const Value* operand : instruction.operand_values()) {
      AllocaInst* copies = copies_.lookup(dyn_cast<AllocaInst>(const_cast<Value*>(operand)));
      if (copies && map.count(operand) == 0)
        map[operand] = builder_.CreateInBoundsGEP(copies->getAllocatedType(), copies, place.index);
    }
  }

  Value* answer(const Instruction& query, const GangPosition& place, Value* resume_point) {
    switch (primitive_of(&query)) {
      case Primitive::local_id: return place.local_id[dimension_of(&query)];
      case Primitive::sub_group_id: return builder_.CreateZExtOrTrunc(place.index, query.getType());
      case Primitive::resume_point: return resume_point;
      default: return nullptr;
    }
  }

  /// Loads the shared values that the region overwrites. Every gang must start the region with these old
  /// values.
  SmallVector<std::pair<AllocaInst*, Value*>> read_shared_values(BasicBlock* entry) {
    SmallSetVector<AllocaInst*, 8> written;
    for (BasicBlock* block : depth_first(entry))
      for (Instruction& instruction : *block)
        if (auto* store = dyn_cast<StoreInst>(&instruction);
            store && is_contained(regions_.shared_values, store->getPointerOperand()))
          written.insert(cast<AllocaInst>(store->getPointerOperand()));
    SmallVector<std::pair<AllocaInst*, Value*>> values;
    for (AllocaInst* variable : written)
      values.emplace_back(
          variable, builder_.CreateAlignedLoad(variable->getAllocatedType(), variable, variable->getAlign()));
    return values;
  }

  void run_in_lockstep() {
    SmallVector<BasicBlock*> starts;
    for (unsigned region = 0; region < regions_.entries.size(); ++region)
      starts.push_back(add_block(builder_, "run" + Twine(region)));
    BasicBlock* end = add_block(builder_, "done");
    builder_.CreateBr(starts.front());

    for (auto [start, entry] : zip(starts, regions_.entries)) {
      builder_.SetInsertPoint(start);
      const auto shared = read_shared_values(entry);
      PHINode* next = nullptr;
      for_each_gang([&, entry = entry](const GangPosition& place) {
        for (const auto& [variable, value] : shared)
          builder_.CreateAlignedStore(value, variable, variable->getAlign());
        next = run(entry, place, nullptr);
      });

      // In lockstep all gangs choose the same next region, so the last gang's choice is used.
      SmallSetVector<ConstantInt*, 4> choices;
      for (Value* choice : next->incoming_values()) choices.insert(cast<ConstantInt>(choice));
      const auto target = [&](const ConstantInt* region) {
        return region->isMinusOne() ? end : starts[region->getZExtValue()];
      };
      SwitchInst* branch =
          builder_.CreateSwitch(next, choices.empty() ? end : target(choices.pop_back_val()));
      for (ConstantInt* choice : choices) branch->addCase(choice, target(choice));
    }
    builder_.SetInsertPoint(end);
  }

  // Emits a scheduler loop. Each pass resumes the gangs that have yielded, or if there are none, those at a
  // barrier.
  void run_until_all_are_done() {
    Type* number = builder_.getInt32Ty();
    AllocaInst* resume_points = builder_.CreateAlloca(number, count_, "resume_points");
    AllocaInst* highest = allocate(function_, number, "highest");
    const auto point_of = [&](const GangPosition& place) {
      return builder_.CreateInBoundsGEP(number, resume_points, place.index);
    };
    builder_.CreateStore(region_number(0), highest);
    for_each_gang(
        [&](const GangPosition& place) { builder_.CreateStore(region_number(0), point_of(place)); });

    BasicBlock* round = add_block(builder_, "round");
    builder_.CreateBr(round);
    builder_.SetInsertPoint(round);
    Constant* first_yield = region_number(regions_.first_yield);
    Value* any_yielded = builder_.CreateICmpSGE(builder_.CreateLoad(number, highest), first_yield);
    Value* lowest_to_run = builder_.CreateSelect(any_yielded, first_yield, region_number(0));
    builder_.CreateStore(region_number(Regions::done), highest);

    for_each_gang([&](const GangPosition& place) {
      Value* address = point_of(place);
      Value* point = builder_.CreateLoad(number, address);
      BasicBlock* resume = add_block(builder_, "resume");
      BasicBlock* stopped = add_block(builder_, "stopped");
      builder_.CreateCondBr(builder_.CreateICmpSGE(point, lowest_to_run), resume, stopped);
      builder_.SetInsertPoint(resume);
      Value* next = run(regions_.dispatch->getParent(), place, point);
      builder_.CreateStore(next, address);
      builder_.CreateBr(stopped);
      builder_.SetInsertPoint(stopped);
      Value* so_far = builder_.CreateLoad(number, highest);
      builder_.CreateStore(
          builder_.CreateBinaryIntrinsic(Intrinsic::smax, so_far, builder_.CreateLoad(number, address)),
          highest);
    });

    BasicBlock* end = add_block(builder_, "done");
    builder_.CreateCondBr(
        builder_.CreateICmpEQ(builder_.CreateLoad(number, highest), region_number(Regions::done)), end,
        round);
    builder_.SetInsertPoint(end);
  }

  Function& function_;
  const Regions& regions_;
  std::array<unsigned, 3> steps_;
  IRBuilder<> builder_;
  std::array<Value*, 3> counts_{};  ///< The number of gangs in each dimension.
  Value* count_ = nullptr;
  MapVector<AllocaInst*, AllocaInst*> copies_;  ///< Maps each alloca to an array with one copy for each gang.
};

}  // namespace

void loop_over_gangs(Function& function, const Regions& regions, const Tiling& tiling) {
  GangLoops(function, regions, tiling).build();
}

}  // namespace weft
