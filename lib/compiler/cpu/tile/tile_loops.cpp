#include <llvm/Analysis/ScalarEvolutionExpressions.h>

#include <deque>

#include "compiler/cpu/analysis/marks.h"
#include "compiler/cpu/analysis/serial_region.h"
#include "compiler/cpu/tile/candidates.h"
#include "compiler/cpu/tile/passes.h"
#include "compiler/ir/cache_line.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/llvm_compat.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

/// The size of all of a loop's panels. They stay in the L2 cache.
constexpr uint64_t panel_bytes = 128 << 10;
/// Each iteration of a strip in a wide tile is one stream for the hardware prefetcher.
constexpr uint64_t wide_strip_length = 8;

/// Cuts one loop into strips.
class Strips {
 public:
  Strips(const TileLoop& found, const Specialization& facts, ScalarEvolution& evolution)
      : loop_(*found.loop),
        before_(loop_.getLoopPreheader()),
        latch_(loop_.getLoopLatch()),
        item_(*loop_.getHeader()->getParent()),
        columns_(facts.local_size[0]),
        builder_(loop_.getLoopPreheader()->getTerminator()) {
    uint64_t row_bytes = 0;
    for (const SharedLoad& shared : found.shared_loads) {
      row_bytes += columns_ * bytes_of(*shared.load);
      panels_.push_back({shared});
    }
    length_ = panels_.empty() ? wide_strip_length : std::max<uint64_t>(bit_floor(panel_bytes / row_bytes), 1);
    if (!panels_.empty()) describe_iterations(evolution);
  }

  /// Changes the control flow, which invalidates the analyses. Returns the blocks that must run lane by lane.
  std::vector<SmallVector<BasicBlock*>> cut() {
    BasicBlock* header = loop_.getHeader();
    BasicBlock* strip = add_block(builder_, "strip");
    BasicBlock* pause = add_block(builder_, "pause");
    before_->getTerminator()->setSuccessor(0, strip);

    builder_.SetInsertPoint(strip);
    PHINode* first = builder_.CreatePHI(size_type(builder_), 2, "first");
    first->addIncoming(size(0), before_);
    for (PHINode& phi : header->phis()) {
      PHINode* carried = builder_.CreatePHI(phi.getType(), 2, phi.getName());
      carried->addIncoming(phi.getIncomingValueForBlock(before_), before_);
      carried->addIncoming(phi.getIncomingValueForBlock(latch_), pause);
      phi.setIncomingValueForBlock(before_, carried);
    }
    for (Panel& panel : panels_) fill(panel, first);
    header->replacePhiUsesWith(before_, builder_.GetInsertBlock());
    builder_.CreateBr(header);

    PHINode* index = PHINode::Create(first->getType(), 2, "in_strip", header->begin());
    index->addIncoming(size(0), builder_.GetInsertBlock());
    latch_->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(latch_);
    Value* next = builder_.CreateAdd(index, size(1), "", true, true);
    index->addIncoming(next, latch_);
    builder_.CreateCondBr(builder_.CreateICmpEQ(next, size(length_)), pause, header);

    builder_.SetInsertPoint(pause);
    emit_call(builder_, Primitive::yield);
    first->addIncoming(builder_.CreateAdd(first, size(length_)), pause);
    builder_.CreateBr(strip);

    for (const Panel& panel : panels_) {
      builder_.SetInsertPoint(panel.load);
      replace(*panel.load, builder_.CreateAlignedLoad(panel.load->getType(), element(panel, index),
                                                      Align(bytes_of(*panel.load))));
    }
    return std::move(serial_regions_);
  }

 private:
  struct Panel : SharedLoad {
    Value* address = nullptr;  ///< The load's address in the iteration that `iteration_` stands for.
    AllocaInst* memory = nullptr;
  };

  static uint64_t bytes_of(const LoadInst& load) {
    return load.getDataLayout().getTypeStoreSize(load.getType());
  }
  Constant* size(uint64_t value) { return ConstantInt::get(size_type(builder_), value); }

  /// Emits the trip count and the panels' addresses, while ScalarEvolution is still valid.
  void describe_iterations(ScalarEvolution& evolution) {
    Instruction& place = *builder_.GetInsertPoint();
    last_ = expand_before(
        place,
        evolution.getTruncateOrZeroExtend(evolution.getBackedgeTakenCount(&loop_), size_type(builder_)),
        evolution);
    iteration_ = builder_.Insert(new FreezeInst(PoisonValue::get(size_type(builder_))), "iteration");
    LoopToScevMapT iterations{{&loop_, evolution.getUnknown(iteration_)}};
    for (Panel& panel : panels_) {
      const SCEV* address = evolution.getSCEV(panel.load->getPointerOperand());
      panel.address =
          expand_before(place, SCEVLoopAddRecRewriter::rewrite(address, iterations, evolution), evolution);
    }
  }

  /// Copies the instructions between the placeholder `iteration_` and `value`, for a real iteration.
  Value* in_iteration(Value* value, Value* iteration) {
    if (value == iteration_) return iteration;
    auto* original = dyn_cast<Instruction>(value);
    if (!original || original->getParent() != iteration_->getParent() || original->comesBefore(iteration_))
      return value;
    Instruction* copy = original->clone();
    for (Use& operand : copy->operands()) operand = in_iteration(operand, iteration);
    return builder_.Insert(copy);
  }

  AllocaInst* allocate_shared(uint64_t bytes, const Twine& name) {
    AllocaInst* memory = allocate_bytes(item_, bytes, Align(cache_line_bytes), name);
    mark(*memory, marks::shared);
    return memory;
  }

  Value* element(const Panel& panel, Value* index) {
    Value* row = builder_.CreateMul(index, size(columns_), "", true, true);
    Value* position = builder_.CreateAdd(row, emit_query(builder_, Primitive::local_id, 0), "", true, true);
    return builder_.CreateInBoundsGEP(panel.load->getType(), panel.memory, position);
  }

  /// Each column of a panel has a tag that says which strip it holds, so the order of the gangs does not
  /// matter.
  void fill(Panel& panel, Value* first) {
    panel.memory = allocate_shared(length_ * columns_ * bytes_of(*panel.load), "panel");
    AllocaInst* tags = allocate_shared(columns_ * size_type(builder_)->getBitWidth() / 8, "tags");
    mark(*tags, marks::zeroed);
    Value* tag =
        builder_.CreateInBoundsGEP(first->getType(), tags, emit_query(builder_, Primitive::local_id, 0));
    Value* wanted = builder_.CreateAdd(first, size(1));
    BasicBlock* filled = add_block(builder_, "filled");
    const auto continue_if_stale = [&] {
      BasicBlock* stale = add_block(builder_, "stale");
      builder_.CreateCondBr(builder_.CreateICmpNE(builder_.CreateLoad(first->getType(), tag), wanted), stale,
                            filled);
      builder_.SetInsertPoint(stale);
      return stale;
    };
    BasicBlock* region = continue_if_stale();
    // Lane by lane, only the first of the gang's rows finds the column stale.
    if (!panel.is_contiguous) continue_if_stale();
    builder_.CreateStore(wanted, tag);
    Value* rest =
        builder_.CreateBinaryIntrinsic(Intrinsic::umin, builder_.CreateSub(last_, first), size(length_ - 1));
    emit_counted_loop(builder_, builder_.CreateAdd(rest, size(1), "", true, true), "pack", [&](Value* index) {
      Instruction* copy = panel.load->clone();
      copy->setOperand(0, in_iteration(panel.address, builder_.CreateAdd(first, index)));
      builder_.Insert(copy);
      builder_.CreateAlignedStore(copy, element(panel, index), Align(bytes_of(*panel.load)));
    });
    builder_.CreateBr(filled);
    if (!panel.is_contiguous)
      serial_regions_.emplace_back(make_pointer_range(make_range(region->getIterator(), item_.end())));
    builder_.SetInsertPoint(filled);
  }

  Loop& loop_;
  BasicBlock* before_;
  BasicBlock* latch_;
  Function& item_;
  uint64_t columns_;
  IRBuilder<> builder_;
  uint64_t length_ = 0;  ///< The number of iterations in a strip.
  SmallVector<Panel, 2> panels_;
  Instruction* iteration_ = nullptr;
  Value* last_ = nullptr;  ///< The number of the loop's last iteration.
  std::vector<SmallVector<BasicBlock*>> serial_regions_;
};

}  // namespace

bool tile_loops(Function& item, const Specialization& facts, Optimizer& optimizer) {
  bool changed = false;
  optimizer.with_analyses([&](FunctionAnalysisManager& analyses) {
    std::deque<Strips> loops;
    for (const TileLoop& found : find_tile_loops(item, facts.tile, facts, analyses))
      loops.emplace_back(found, facts, analyses.getResult<ScalarEvolutionAnalysis>(item));
    std::vector<SmallVector<BasicBlock*>> serial_regions;
    for (Strips& loop : loops) append_range(serial_regions, loop.cut());
    for_each(serial_regions, make_serial_region);
    changed = !loops.empty();
  });
  if (!changed) return false;
  optimizer.run(item, "adce");
  canonicalize(item, optimizer);
  return true;
}

}  // namespace weft
