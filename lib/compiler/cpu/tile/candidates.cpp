#include "compiler/cpu/tile/candidates.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/cpu/analysis/divergence.h"
#include "compiler/cpu/analysis/walks.h"
#include "compiler/cpu/tile/passes.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/read_only_arguments.h"

namespace weft {

using namespace llvm;

namespace {

/// A loop that is known to have fewer iterations than this is left alone.
constexpr unsigned least_trip_count = 32;
/// A longer loop is bound by its arithmetic, and a larger kernel would save too many values at each yield.
constexpr size_t most_loop_instructions = 120;
constexpr size_t most_kernel_instructions = 600;
constexpr size_t most_shared_loads = 4;
/// Hardware prefetchers follow strides of fewer bytes than this.
constexpr uint64_t least_column_step = 1024;
/// The rows of a register tile. Each row costs a broadcast, and each register of lanes a load.
constexpr unsigned register_tile_rows = 4;
/// The most IR instructions, times the registers of each, that a register tile may expand to.
constexpr size_t most_tile_instructions = 3000;

bool is_id_along_y(const Value* value) {
  return is_contained({Primitive::local_id, Primitive::group_id, Primitive::group_start},
                      primitive_of(value)) &&
         dimension_of(value) == 1;
}

/// True if the value is computed only from arguments, constants and ids other than y, without a phi or a
/// load.
bool is_same_in_all_rows(const Value* value, unsigned depth = 12) {
  if (isa<Argument, Constant>(value)) return !isa<UndefValue>(value);
  if (is_query(primitive_of(value))) return !is_id_along_y(value);
  if (const auto* frozen = dyn_cast<FreezeInst>(value))  // A frozen poison value may differ between rows.
    return isa<Argument>(frozen->getOperand(0));
  return depth > 0 &&
         isa<BinaryOperator, CastInst, CmpInst, SelectInst, GetElementPtrInst, MinMaxIntrinsic>(value) &&
         all_of(cast<User>(value)->operand_values(),
                [&](const Value* operand) { return is_same_in_all_rows(operand, depth - 1); });
}

bool scales_group_id(const Value* value) {
  if (primitive_of(value) == Primitive::group_id || primitive_of(value) == Primitive::group_start)
    return true;
  const auto* step = dyn_cast<Instruction>(value);
  return step &&
         (isa<CastInst>(step) || is_contained({Instruction::Mul, Instruction::Shl}, step->getOpcode())) &&
         scales_group_id(step->getOperand(0));
}

bool is_only_added_to_group_id(const Value& id) {
  return all_of(id.users(), [](const User* user) {
    if (isa<CastInst>(user)) return is_only_added_to_group_id(*user);
    return is_contained({Instruction::Add, Instruction::Or}, cast<Instruction>(user)->getOpcode()) &&
           any_of(user->operand_values(), scales_group_id);
  });
}

class LoopFinder {
 public:
  LoopFinder(Function& item, const Specialization& facts, FunctionAnalysisManager& analyses)
      : facts_(facts),
        evolution_(analyses.getResult<ScalarEvolutionAnalysis>(item)),
        // If the local size in x is 1, the ids along x come from the group's.
        divergence_(Divergence::within_gang(item, {.lanes = 16, .spans_groups = facts.local_size[0] == 1})),
        read_only_(item) {}

  std::optional<TileLoop> examine(Loop& loop, Tile tile) {
    if (!can_be_cut(loop)) return std::nullopt;
    TileLoop found{&loop};
    bool walks_columns = false;
    for (BasicBlock* block : loop.blocks()) {
      for (Instruction& access : *block) {
        if (!isa<LoadInst, StoreInst>(access)) continue;
        if (tile == Tile::wide)
          walks_columns |= walks_down_column(access, loop);
        else if (isa<LoadInst>(access) && is_shared(cast<LoadInst>(access), loop))
          found.shared_loads.push_back({cast<LoadInst>(&access), is_contiguous(access)});
      }
    }
    for (PHINode& phi : loop.getHeader()->phis())
      if (divergence_.shape(&phi).varying && !is_induction(phi))
        found.carried_bytes += phi.getDataLayout().getTypeStoreSize(phi.getType());
    const bool gains =
        walks_columns || (!found.shared_loads.empty() && found.shared_loads.size() <= most_shared_loads);
    return gains ? std::optional(found) : std::nullopt;
  }

 private:
  bool is_induction(PHINode& phi) const {
    return evolution_.isSCEVable(phi.getType()) && isa<SCEVAddRecExpr>(evolution_.getSCEV(&phi));
  }

  bool can_be_cut(const Loop& loop) const {
    const unsigned most_iterations = evolution_.getSmallConstantMaxTripCount(&loop);
    if (!loop.isInnermost() || (most_iterations != 0 && most_iterations < least_trip_count)) return false;
    size_t size = 0;
    for (const BasicBlock* block : loop.blocks()) size += block->size();
    return size <= most_loop_instructions;
  }

  bool is_contiguous(Instruction& access) const {
    const Shape shape = divergence_.shape(getLoadStorePointerOperand(&access));
    return !shape.varying &&
           shape.stride ==
               static_cast<int64_t>(access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access)));
  }

  bool walks_down_column(Instruction& access, Loop& loop) const {
    Value* address = getLoadStorePointerOperand(&access);
    const auto* buffer = dyn_cast<Argument>(getUnderlyingObject(address, 0));
    if (!buffer || !is_contained(facts_.large_arguments, buffer->getArgNo()) || !is_contiguous(access))
      return false;
    const std::optional<Walk> walk = guess_walk(*address, loop, evolution_);
    const auto* step = walk ? dyn_cast<SCEVConstant>(walk->step) : nullptr;
    return walk && (!step || step->getAPInt().abs().uge(least_column_step));
  }

  /// True if the expression depends only on the loop's iteration, and on values that all rows share.
  static bool follows_from_iteration(const SCEV* value, const Loop& loop) {
    return !isa<SCEVCouldNotCompute>(value) && !SCEVExprContains(value, [&](const SCEV* part) {
      if (const auto* series = dyn_cast<SCEVAddRecExpr>(part)) return series->getLoop() != &loop;
      const auto* unknown = dyn_cast<SCEVUnknown>(part);
      return unknown &&
             !(loop.isLoopInvariant(unknown->getValue()) && is_same_in_all_rows(unknown->getValue()));
    });
  }

  /// A work-item may load a whole strip in advance, because it is certain to make each of those loads.
  bool is_shared(LoadInst& load, const Loop& loop) const {
    Value* address = load.getPointerOperand();
    const Shape shape = divergence_.shape(address);
    const uint64_t bytes = load.getDataLayout().getTypeStoreSize(load.getType());
    const SCEV* last = evolution_.getBackedgeTakenCount(&loop);
    const BasicBlock* exiting = loop.getExitingBlock();
    return load.isSimple() && !load.getType()->isAggregateType() && isPowerOf2_64(bytes) && bytes <= 16 &&
           (shape.varying || shape.stride != 0) && loop.isOutermost() && exiting &&
           divergence_.order().dominators().dominates(load.getParent(), exiting) &&
           divergence_.order().dominators().dominates(exiting, loop.getLoopLatch()) &&
           read_only_.cover(address) && !evolution_.isLoopInvariant(evolution_.getSCEV(address), &loop) &&
           follows_from_iteration(evolution_.getSCEV(address), loop) && follows_from_iteration(last, loop) &&
           last->getType()->getIntegerBitWidth() <= load.getDataLayout().getPointerSizeInBits();
  }

  const Specialization& facts_;
  ScalarEvolution& evolution_;
  const Divergence divergence_;
  const ReadOnlyArguments read_only_;
};

}  // namespace

SmallVector<TileLoop, 2> find_tile_loops(Function& item, Tile tile, const Specialization& facts,
                                         FunctionAnalysisManager& analyses) {
  const auto waits = [](const Instruction& one) { return is_collective(primitive_of(&one)); };
  const auto asks_for_y = [](const Instruction& one) { return is_id_along_y(&one); };
  if (item.getInstructionCount() > most_kernel_instructions || any_of(instructions(item), waits) ||
      (tile == Tile::tall ? none_of(instructions(item), asks_for_y) : facts.large_arguments.empty()))
    return {};
  const LoopInfo& loops = analyses.getResult<LoopAnalysis>(item);
  if (loops.empty()) return {};
  LoopFinder finder(item, facts, analyses);
  SmallVector<TileLoop, 2> found;
  for (Loop* loop : loops.getLoopsInPreorder())
    if (std::optional<TileLoop> one = finder.examine(*loop, tile)) found.push_back(*one);
  return found;
}

Rearrangements advise_tiles(Function& item, const Specialization& facts, Optimizer& optimizer) {
  Rearrangements advice;
  optimizer.with_analyses([&](FunctionAnalysisManager& analyses) {
    advice.add(Rearrangement::tall_tiles, !find_tile_loops(item, Tile::tall, facts, analyses).empty());
    advice.add(Rearrangement::wide_tiles, !find_tile_loops(item, Tile::wide, facts, analyses).empty());
  });
  return advice;
}

bool only_rebuilds_global_ids(Function& item) {
  return all_of(calls_to(item, Primitive::local_id),
                [](const CallInst* id) { return is_only_added_to_group_id(*id); });
}

std::optional<Gang> choose_register_tile(Function& item, const Specialization& facts, const VectorUnit& unit,
                                         Optimizer& optimizer) {
  unsigned carried_bytes = 0;
  optimizer.with_analyses([&](FunctionAnalysisManager& analyses) {
    for (const TileLoop& loop : find_tile_loops(item, Tile::tall, facts, analyses))
      carried_bytes = std::max({carried_bytes, loop.carried_bytes, 4U});
  });
  if (carried_bytes == 0) return std::nullopt;
  // The other half of the registers is for the operands.
  const size_t registers =
      std::min<size_t>(unit.registers / 2, most_tile_instructions / item.getInstructionCount());
  const unsigned width = bit_floor(registers * (unit.bits / 8) / carried_bytes);
  const unsigned lanes = std::min(std::max(width / register_tile_rows, unit.bits / 64), facts.local_size[0]);
  if (width < 2 * lanes) return std::nullopt;
  return Gang{.lanes = lanes, .rows = std::min({width / lanes, 2 * register_tile_rows, facts.local_size[1]})};
}

}  // namespace weft
