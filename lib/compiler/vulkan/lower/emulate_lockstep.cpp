#include "compiler/ir/block_order.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/lockstep.h"
#include "compiler/ir/memory_scopes.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/waiting.h"
#include "compiler/vulkan/lower/native.h"
#include "compiler/vulkan/lower/passes.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

// A work-item's *rank* says at which stop it waits. Barriers come after all other stops, and the end last.
constexpr uint32_t first_barrier_rank = 1 << 30;
constexpr uint32_t finished = ~0U;

// A *table* has the least rank of each warp, and then that of the group. While one round fills its table,
// slow work-items may still read the last one, and the next one is being cleared.
constexpr uint32_t table_words = work_group_size / warp_size + 1;
constexpr uint32_t tables = 3;
static_assert(lockstep_scratch_bytes >= sizeof(uint32_t) * tables * table_words);

/// Returns the instructions before which work-items wait for their turn, in the order of their ranks.
SmallVector<Instruction*> find_stops(Function& item, Optimizer& optimizer) {
  const BlockOrder order(item);
  // Any fence counts, since InstCombine may have merged a local one into another.
  const bool has_fence = !find_all<FenceInst>(item).empty();
  SmallPtrSet<const Loop*, 8> interrupted;
  const auto interrupt = [&](const Loop* loop) {
    for (; loop; loop = loop->getParentLoop()) interrupted.insert(loop);
  };
  optimizer.with_analyses([&](FunctionAnalysisManager& analyses) {
    for (const Loop* loop : order.loops().getLoopsInPreorder())
      if (may_wait(*loop, analyses)) interrupt(loop);
  });

  SmallVector<Instruction*> stops;
  for (unsigned position = 0; position < order.size(); ++position) {
    BasicBlock* block = order.block(position);
    const Loop* loop = order.loops().getLoopFor(block);
    for (Instruction& step : *block) {
      if (!is_collective(primitive_of(&step)) &&
          !(may_access_local(step) && (has_fence || step.isVolatile())))
        continue;
      stops.push_back(&step);
      interrupt(loop);
    }
    // Work-items that skip a stop must not start the next iteration before the others.
    if (interrupted.contains(loop) && loop->getLoopLatch() == block) stops.push_back(block->getTerminator());
  }
  return stops;
}

/// Emits the loop in which a group's work-items compare their ranks, and those whose turn it is go on.
class Scheduler {
 public:
  /// Leaves `builder` where the first round starts. `flags` are those of the kernel's barriers together.
  Scheduler(IRBuilderBase& builder, uint64_t flags)
      : builder_(builder),
        flags_(flags),
        scratch_(emit_query(builder, Primitive::group_scratch)),
        warp_(builder.CreateUDiv(
            Native{Native::Kind::builtin, static_cast<uint32_t>(spv::BuiltIn::LocalInvocationIndex)}.emit(
                builder, builder.getInt32Ty()),
            builder.getInt32(warp_size))) {
    clear(builder.getInt32(0));
    emit_barrier();
  }

  /// The least ranks of the warp and the group.
  struct Least {
    Value* of_warp;
    Value* of_group;
  };

  Least compare_ranks(Value* rank, Value* table, Value* next_table) {
    for (Value* word : words_in(table))
      builder_.CreateAtomicRMW(AtomicRMWInst::UMin, word, rank, Align(4), AtomicOrdering::Monotonic);
    clear(next_table);
    emit_barrier();
    const auto [of_warp, of_group] = words_in(table);
    return {builder_.CreateLoad(rank->getType(), of_warp), builder_.CreateLoad(rank->getType(), of_group)};
  }

 private:
  std::array<Value*, 2> words_in(Value* table) {
    Value* first = builder_.CreateMul(table, builder_.getInt32(table_words));
    const auto word = [&](Value* index) {
      return builder_.CreateGEP(builder_.getInt32Ty(), scratch_, builder_.CreateAdd(first, index));
    };
    return {word(warp_), word(builder_.getInt32(table_words - 1))};
  }

  void clear(Value* table) {
    for (Value* word : words_in(table))
      builder_.CreateStore(builder_.getInt32(finished), word)->setAtomic(AtomicOrdering::Monotonic);
  }

  void emit_barrier() {
    emit_call(builder_, Primitive::barrier,
              {builder_.getInt32(flags_), builder_.getInt32(static_cast<uint32_t>(MemoryScope::work_group))});
  }

  IRBuilderBase& builder_;
  uint64_t flags_;
  Value* scratch_;
  Value* warp_;
};

uint64_t flags_of_barriers(Function& item) {
  uint64_t flags = local_fence_flag;
  for (const CallInst* barrier : calls_to(item, Primitive::barrier))
    flags |= cast<ConstantInt>(barrier->getArgOperand(0))->getZExtValue();
  return flags;
}

/// Moves the work-group functions' memory past the tables.
void make_room_for_tables(Function& item) {
  for (CallInst* call : calls_to(item, Primitive::group_scratch)) {
    IRBuilder<> builder(call);
    replace(*call,
            builder.CreateConstGEP1_32(builder.getInt8Ty(), emit_query(builder, Primitive::group_scratch),
                                       lockstep_scratch_bytes));
  }
}

}  // namespace

void emulate_lockstep(Function& item, Optimizer& optimizer) {
  canonicalize(item, optimizer);
  make_room_for_tables(item);
  BasicBlock* start = split_off_allocas(item);
  const SmallVector<Instruction*> stops = find_stops(item, optimizer);
  const SmallVector<ReturnInst*> returns = find_all<ReturnInst>(item);

  BasicBlock* entry = &item.getEntryBlock();
  entry->getTerminator()->eraseFromParent();
  IRBuilder<> builder(entry);
  Scheduler scheduler(builder, flags_of_barriers(item));
  BasicBlock* round = add_block(builder, "round");
  BasicBlock* choose = add_block(builder, "choose");
  BasicBlock* resume = add_block(builder, "resume");
  BasicBlock* stopped = add_block(builder, "stopped");
  BasicBlock* end = add_block(builder, "end");
  builder.CreateBr(round);
  ReturnInst::Create(item.getContext(), end);

  builder.SetInsertPoint(round);
  PHINode* rank = builder.CreatePHI(builder.getInt32Ty(), 2, "rank");
  PHINode* table = builder.CreatePHI(builder.getInt32Ty(), 2, "table");
  Value* next_table =
      builder.CreateURem(builder.CreateAdd(table, builder.getInt32(1)), builder.getInt32(tables));
  const Scheduler::Least least = scheduler.compare_ranks(rank, table, next_table);
  builder.CreateCondBr(builder.CreateICmpEQ(least.of_group, builder.getInt32(finished)), end, choose);

  builder.SetInsertPoint(choose);
  Value* all_are_at_barriers = builder.CreateICmpUGE(least.of_group, builder.getInt32(first_barrier_rank));
  Value* leads_warp = builder.CreateAnd(builder.CreateICmpEQ(rank, least.of_warp),
                                        builder.CreateICmpULT(rank, builder.getInt32(first_barrier_rank)));
  builder.CreateCondBr(builder.CreateOr(all_are_at_barriers, leads_warp), resume, stopped);

  builder.SetInsertPoint(resume);
  SwitchInst* places = builder.CreateSwitch(rank, stopped);
  places->addCase(builder.getInt32(0), start);

  builder.SetInsertPoint(stopped);
  PHINode* next_rank = builder.CreatePHI(builder.getInt32Ty(), stops.size() + 3, "next_rank");
  for (BasicBlock* idle : {choose, resume}) next_rank->addIncoming(rank, idle);
  builder.CreateBr(round);
  for (const auto& [phi, next] : {std::pair<PHINode*, Value*>{rank, next_rank}, {table, next_table}}) {
    phi->addIncoming(builder.getInt32(0), entry);
    phi->addIncoming(next, stopped);
  }

  const auto stop_with = [&](uint32_t value) {
    next_rank->addIncoming(builder.getInt32(value), builder.GetInsertBlock());
    builder.CreateBr(stopped);
  };
  for (const auto [index, stop] : enumerate(stops)) {
    const bool is_barrier = primitive_of(stop) == Primitive::barrier;
    const uint32_t value = index + (is_barrier ? first_barrier_rank : 1);
    places->addCase(builder.getInt32(value), open_gap_before(builder, *stop));
    stop_with(value);
    if (is_barrier) stop->eraseFromParent();
  }
  for (ReturnInst* exit : returns) {
    builder.SetInsertPoint(exit);
    stop_with(finished);
    exit->eraseFromParent();
  }
  restore_dominance(item);
}

}  // namespace weft::vulkan
