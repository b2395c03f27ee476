#include "compiler/cpu/plan/cost.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

#include "compiler/cpu/analysis/divergence.h"
#include "compiler/ir/cache_line.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/parts.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/subroutine.h"

namespace weft {

using namespace llvm;

namespace {

constexpr double assumed_trip_count = 12;
constexpr StringLiteral remainder_mark = "weft.remainder";

constexpr double mispredicted_branch = 12;  ///< In cycles.

/// The share of a dependence chain's latency that out-of-order execution does not hide. It hides more in
/// scalar code, where each instruction is a single micro-operation.
constexpr double exposed_latency = 0.3;
constexpr double exposed_scalar_latency = 0.1;
/// Lanes that walk separate rows evict each other's cache lines. At this many lanes, an access costs twice as
/// much.
constexpr double cache_ways = 12;
/// A gang stays in a divergent loop until its last lane is done. Each doubling of the width adds this share
/// of iterations.
constexpr double divergent_loop_penalty = 0.12;
/// The share of work-items that are assumed to run each side of a data-dependent branch.
constexpr double taken_share = 0.7;

constexpr int least_multiway_cases = 24;

bool is_slow(const Instruction& instruction) {
  const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  return instruction.getOpcode() == Instruction::FDiv ||
         (instruction.isIntDivRem() && !isa<Constant>(instruction.getOperand(1))) ||
         (intrinsic && intrinsic->getIntrinsicID() == Intrinsic::sqrt);
}

bool is_free(const Instruction& instruction) {
  return isa<PHINode, BitCastInst, FreezeInst, AllocaInst, ExtractElementInst, InsertElementInst>(
             instruction) ||
         is_query(primitive_of(&instruction));
}

double latency_of(const Instruction& instruction, bool is_vector) {
  if (is_free(instruction)) return 0;
  if (is_slow(instruction)) return 12;
  if (instruction.getOpcode() == Instruction::Mul) return is_vector ? 8 : 3;
  return isa<LoadInst>(instruction) || instruction.getType()->isFPOrFPVectorTy() ? 4 : 1;
}

/// True if the address depends on an induction variable with a constant step, and not through a load.
bool walks(const Value* address, const Loop& loop, unsigned depth = 5) {
  const auto* instruction = dyn_cast<Instruction>(address);
  if (!instruction || !loop.contains(instruction) || depth == 0) return false;
  if (const auto* phi = dyn_cast<PHINode>(instruction)) {
    const auto* next = dyn_cast<Instruction>(phi->getIncomingValueForBlock(
        phi->getParent() == loop.getHeader() ? loop.getLoopLatch() : phi->getIncomingBlock(0)));
    return next && next->getNumOperands() == 2 && next->getOperand(0) == phi &&
           isa<Constant>(next->getOperand(1));
  }
  return !instruction->mayReadFromMemory() &&
         any_of(instruction->operand_values(),
                [&](const Value* operand) { return walks(operand, loop, depth - 1); });
}

class Estimator {
 public:
  Estimator(Function& item, const Gang& gang, const VectorUnit& unit)
      : divergence_(Divergence::within_gang(item, gang)),
        gang_(gang),
        unit_(unit),
        layout_(item.getDataLayout()) {
    for (const BasicBlock& block : item) {
      const Loop* loop = divergence_.order().loops().getLoopFor(&block);
      if (loop && loop->isLoopExiting(&block) && depends_on_data(block)) uneven_loops_.insert(loop);
    }
  }

  Cost run() const {
    Cost cost;
    const BlockOrder& order = divergence_.order();
    for (unsigned index = 0; index < order.size(); ++index) {
      const BasicBlock& block = *order.block(index);
      double cycles = (gang_.width() > 1 ? exposed_latency : exposed_scalar_latency) * longest_chain(block) +
                      spills(block);
      for (const Instruction& instruction : block) {
        cycles += throughput(instruction);
        cost.is_irregular |= is_irregular(instruction);
        const Value* address = getLoadStorePointerOperand(&instruction);
        cost.gathers |= address && divergence_.shape(address).varying;
        cost.instructions += is_vector(&instruction) ? std::max(registers(instruction.getType()), 1.0) : 1;
      }
      cost.is_multiway |= is_multiway_join(index);
      cost.cycles_per_item += cycles * weight(block, order.loops()) *
                              (gang_.width() > 1 ? divergent_loop_factor(block) : chance(block)) /
                              gang_.width();
    }
    return cost;
  }

 private:
  /// True if the block's branch is truly varying. A comparison of ids with a bound is nearly always uniform.
  bool depends_on_data(const BasicBlock& block) const {
    return divergence_.branch_diverges(&block) &&
           divergence_.shape(block.getTerminator()->getOperand(0)).varying;
  }

  bool is_irregular(const Instruction& instruction) const {
    if (instruction.isTerminator()) {
      const BasicBlock* block = instruction.getParent();
      return divergence_.branch_diverges(block) && divergence_.order().loops().getLoopFor(block) != nullptr;
    }
    if (const Value* address = getLoadStorePointerOperand(&instruction)) {
      const Shape shape = divergence_.shape(address);
      return shape.varying || std::abs(shape.stride) > static_cast<int64_t>(cache_line_bytes / 4);
    }
    return instruction.mayReadOrWriteMemory() && divergence_.shape(&instruction).varying;
  }

  bool is_multiway_join(unsigned index) const {
    const BlockOrder& order = divergence_.order();
    const auto diverges = [&](const BasicBlock* from) {
      return divergence_.joins_waiting(order.position(from), index);
    };
    return order.loops().getLoopFor(order.block(index)) != nullptr &&
           count_if(predecessors(order.block(index)), diverges) >= least_multiway_cases;
  }

  bool is_vector(const Value* value) const { return gang_.width() > 1 && !divergence_.shape(value).exact(); }

  double registers(Type* type, unsigned lanes) const {
    if (!type->isSized()) return 0;
    double count = 0;
    for (Type* part : part_types(type)) {
      const uint64_t bits = part->isIntegerTy(1) ? 32 : layout_.getTypeSizeInBits(part).getFixedValue();
      count += static_cast<double>(divideCeil(bits * lanes, unit_.bits));
    }
    return count;
  }
  double registers(Type* type) const { return registers(type, gang_.width()); }
  double word_registers(const Value& any) const { return registers(Type::getInt32Ty(any.getContext())); }

  double scalar_throughput(const Instruction& instruction) const {
    if (isa<GetElementPtrInst>(instruction)) return 0;
    if (is_slow(instruction)) return 5;
    if (const BasicBlock* block = instruction.getParent();
        instruction.isTerminator() && depends_on_data(*block)) {
      const Loop* loop = divergence_.order().loops().getLoopFor(block);
      return mispredicted_branch / (loop && loop->isLoopExiting(block) ? assumed_trip_count : 4);
    }
    return instruction.mayReadOrWriteMemory() ? unit_.cycles.scalar_access : unit_.cycles.scalar_operation;
  }

  double access_throughput(const Instruction& access) const {
    const Value* pointer = getLoadStorePointerOperand(&access);
    Type* type = access.getAccessType();
    Shape shape = divergence_.shape(pointer);
    const auto bytes = static_cast<int64_t>(layout_.getTypeStoreSize(type));
    // Private arrays will be interleaved, so an access with a uniform index becomes a contiguous vector.
    if (isa<AllocaInst>(getUnderlyingObject(pointer)) && shape.uniform())
      shape = {.stride = bytes, .per_row = true};
    const double rows = shape.per_row || isa<StoreInst>(access) ? gang_.rows : 1;
    if (shape.exact() && shape.stride == 0) return rows * unit_.cycles.scalar_access;
    if (!shape.varying && std::abs(shape.stride) <= 4 * bytes) {
      const int64_t spacing = std::max<int64_t>(std::abs(shape.stride) / std::max<int64_t>(bytes, 1), 1);
      const double blocks = registers(type, gang_.lanes) * static_cast<double>(spacing);
      return rows * (2 * unit_.cycles.vector_operation * blocks + (shape.exact() ? 0 : 1));
    }
    const Loop* loop = divergence_.order().loops().getLoopFor(access.getParent());
    const double crowding = loop && walks(pointer, *loop) ? 1 + gang_.width() / cache_ways : 1;
    return gang_.width() * crowding *
           (isa<StoreInst>(access) ? unit_.cycles.scattered_lane : unit_.cycles.gathered_lane);
  }

  double throughput(const Instruction& instruction) const {
    if (is_free(instruction)) return 0;
    if (const Function* subroutine = called_subroutine(instruction))
      return subroutine->getInstructionCount() *
             (is_vector(&instruction) ? word_registers(instruction) * unit_.cycles.vector_operation
                                      : unit_.cycles.scalar_operation);
    if (gang_.width() == 1) return scalar_throughput(instruction);
    if (isa<LoadInst, StoreInst>(instruction)) return access_throughput(instruction);
    if (instruction.isTerminator())
      return divergence_.branch_diverges(instruction.getParent()) ? 2 : unit_.cycles.scalar_operation;

    const Shape shape = divergence_.shape(&instruction);
    const double bases =
        shape.varying ? 0 : (shape.per_row ? gang_.rows : 1) * scalar_throughput(instruction);
    if (shape.certainty != Certainty::guess && !shape.varying) return bases;
    const bool lane_by_lane =
        instruction.mayReadOrWriteMemory() ||
        (is_slow(instruction) && instruction.getType()->isIntegerTy(64) && !unit_.long_arithmetic);
    if (lane_by_lane) return gang_.width() * (scalar_throughput(instruction) + unit_.cycles.extracted_lane);
    if (isa<GetElementPtrInst>(instruction)) return bases;
    return bases +
           registers(instruction.getType()) * unit_.cycles.vector_operation * (is_slow(instruction) ? 10 : 1);
  }

  double latency(const Instruction& instruction) const {
    const auto* load = dyn_cast<LoadInst>(&instruction);
    const bool gathers = load && gang_.width() > 1 && divergence_.shape(load->getPointerOperand()).varying;
    return gathers ? 40 : latency_of(instruction, is_vector(&instruction));
  }

  double longest_chain(const BasicBlock& block) const {
    SmallDenseMap<const Value*, double, 32> ready;
    double longest = 0;
    for (const Instruction& instruction : block) {
      double start = 0;
      for (const Value* operand : instruction.operand_values())
        start = std::max(start, ready.lookup(operand));
      longest = std::max(longest, ready[&instruction] = start + latency(instruction));
    }
    return longest;
  }

  /// Estimates the cycles spent on spills. Walks the block backwards, and charges for each value that is
  /// defined while more are live than there are registers.
  double spills(const BasicBlock& block) const {
    SmallPtrSet<const Value*, 32> live;
    double pressure = 0;
    double cycles = 0;
    const auto needs_registers = [&](const Value* value) {
      const bool in_mask_register = unit_.mask_registers && value->getType()->isIntegerTy(1);
      return is_vector(value) && divergence_.shape(value).varying && !in_mask_register;
    };
    const auto revive = [&](const Value* value) {
      if (needs_registers(value) && live.insert(value).second) pressure += registers(value->getType());
    };
    for (const Instruction& instruction : block) {
      const bool escapes = any_of(instruction.users(), [&](const User* user) {
        return isa<PHINode>(user) || cast<Instruction>(user)->getParent() != &block;
      });
      if (escapes) revive(&instruction);
    }
    for (const Instruction& instruction : reverse(block)) {
      if (isa<PHINode>(instruction)) break;
      if (live.erase(&instruction)) {
        const double own = registers(instruction.getType());
        cycles += 2 * unit_.cycles.vector_operation * own * std::max(1 - unit_.registers / pressure, 0.0);
        pressure -= own;
      }
      for_each(instruction.operand_values(), revive);
    }
    return cycles;
  }

  /// Estimates the probability that scalar code runs the block. A gang nearly always runs both sides of a
  /// divergent branch.
  double chance(const BasicBlock& block) const {
    const BlockOrder& order = divergence_.order();
    double share = 1;
    for (const DomTreeNode* node = order.dominators().getNode(&block); node; node = node->getIDom()) {
      const BasicBlock* branch = node->getBlock()->getSinglePredecessor();
      if (!branch || !depends_on_data(*branch)) continue;
      const Loop* loop = order.loops().getLoopFor(branch);
      if (!loop || !loop->isLoopExiting(branch)) share *= taken_share;
    }
    return share;
  }

  double divergent_loop_factor(const BasicBlock& block) const {
    double factor = 1;
    for (const Loop* loop = divergence_.order().loops().getLoopFor(&block); loop;
         loop = loop->getParentLoop())
      if (uneven_loops_.contains(loop)) factor *= 1 + divergent_loop_penalty * Log2_32(gang_.width());
    return factor;
  }

  const Divergence divergence_;
  const Gang& gang_;
  const VectorUnit& unit_;
  const DataLayout& layout_;
  SmallPtrSet<const Loop*, 8> uneven_loops_;
};

}  // namespace

Cost estimate_cost(Function& item, const Gang& gang, const VectorUnit& unit) {
  return Estimator(item, gang, unit).run();
}

bool is_latency_bound(const BasicBlock& block, const Throughputs& cycles) {
  if (!is_contained(successors(&block), &block)) return false;
  // When each value that depends on the previous iteration is ready.
  SmallDenseMap<const Value*, double, 32> ready;
  double busy = 0;
  for (const Instruction& instruction : block) {
    if (isa<PHINode>(instruction)) ready[&instruction] = 0;
    if (!is_free(instruction) && instruction.getType()->isVectorTy()) busy += cycles.scalar_access;
    if (instruction.mayReadOrWriteMemory()) busy += cycles.scattered_lane;
    for (const Value* operand : instruction.operand_values()) {
      if (isa<PHINode>(instruction) || !ready.contains(operand)) continue;
      const double end = ready.lookup(operand) + latency_of(instruction, true);
      ready[&instruction] = std::max(ready.lookup(&instruction), end);
    }
  }
  return any_of(block.phis(), [&](const PHINode& phi) {
    return ready.lookup(phi.getIncomingValueForBlock(&block)) > 3 * busy;
  });
}

void mark_as_remainder(Loop& loop) { mark(*loop.getHeader()->getTerminator(), remainder_mark); }

double weight(const BasicBlock& block, const LoopInfo& loops) {
  const unsigned short_loops =
      block.getTerminator()->hasMetadata(remainder_mark) && loops.isLoopHeader(&block) ? 1 : 0;
  return std::pow(assumed_trip_count, loops.getLoopDepth(&block) - short_loops);
}

}  // namespace weft
