#include "compiler/cpu/analysis/divergence.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

/// Running up to this many instructions is cheaper than testing whether any lane is active.
constexpr unsigned cheap_block_size = 12;

bool is_cheap_and_safe(const Instruction& instruction) {
  const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  const bool slow = instruction.getOpcode() == Instruction::FDiv ||
                    (intrinsic && intrinsic->getIntrinsicID() == Intrinsic::sqrt);
  return !slow && !instruction.mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(&instruction);
}

/// True if the block is cheap and safe to run with no active lane, and its only successor is not a loop
/// header.
bool is_harmless(const BasicBlock& block, const LoopInfo& loops) {
  const BasicBlock* successor = block.getSingleSuccessor();
  if (!successor || loops.isLoopHeader(successor)) return false;
  const auto body = make_range(block.getFirstNonPHIIt(), block.getTerminator()->getIterator());
  return hasNItemsOrLess(body, cheap_block_size) && all_of(body, is_cheap_and_safe);
}

}  // namespace

// Iterates to a fixed point. Values start uniform and only become less so, so the iteration ends.
Divergence::Divergence(Function& function, std::optional<Gang> gang)
    : order_(function), gang_(gang), routes_(order_.size()) {
  for (unsigned block = 0; block < order_.size(); ++block)
    routes_[block].harmless = is_harmless(*order_.block(block), order_.loops());
  while (std::exchange(changed_, false)) {
    for (unsigned block = 0; block < order_.size(); ++block) {
      visit_values(block);
      visit_route(block);
    }
  }
}

bool Divergence::branch_diverges(const BasicBlock* block) const {
  const auto* branch = dyn_cast<BranchInst>(block->getTerminator());
  return branch && branch->isConditional() && !shape(branch->getCondition()).uniform();
}

unsigned Divergence::next(unsigned block, ArrayRef<unsigned> targets) const {
  unsigned first = waiting(block).empty() ? order_.size() : waiting(block).front();
  for (const unsigned target : targets) first = std::min(first, target);
  return first;
}

void Divergence::visit_values(unsigned block) {
  for (const Instruction& instruction : *order_.block(block)) {
    if (instruction.isTerminator()) break;
    const Shape found = shape_of_instruction(instruction);
    const auto [known, first_visit] = shapes_.try_emplace(&instruction, found);
    const Shape joined = join(known->second, found);
    changed_ |= first_visit || joined != known->second;
    known->second = joined;
  }
}

Shape Divergence::shape_of_phi(const PHINode& phi) const {
  std::optional<Shape> result;
  for (unsigned i = 0; i < phi.getNumIncomingValues(); ++i) {
    if (joins_waiting(order_.position(phi.getIncomingBlock(i)), order_.position(phi.getParent())))
      return Shape::of_varying();
    const Value* value = phi.getIncomingValue(i);
    // A back edge, in the first iteration.
    if (isa<Instruction>(value) && !shapes_.contains(value)) continue;
    result = result ? join(*result, shape(value)) : shape(value);
  }
  return result.value_or(Shape{});
}

Shape Divergence::shape_of_primitive(const Instruction& call) const {
  const Primitive primitive = primitive_of(&call);
  if (!gang_) {
    const bool names_gang = primitive == Primitive::local_id || primitive == Primitive::sub_group_id;
    return names_gang ? Shape::of_varying() : Shape{};
  }
  const bool has_rows = gang_->rows > 1;
  switch (primitive) {
    case Primitive::local_id:
      return {.stride = dimension_of(&call) == gang_->lane_dimension,
              .per_row = dimension_of(&call) == 1 && has_rows};
    case Primitive::group_id:
      return {.stride = gang_->spans_groups && dimension_of(&call) == gang_->lane_dimension};
    case Primitive::lane: return {.stride = 1, .per_row = has_rows};
    case Primitive::shuffle_32:
    case Primitive::shuffle_64: {
      const bool one_source = shape(call.getOperand(0)).uniform() || shape(call.getOperand(1)).uniform();
      return one_source ? Shape{} : Shape::of_varying();
    }
    default: return {};
  }
}

Shape Divergence::shape_of_load(const LoadInst& load) const {
  const Shape address = shape(load.getPointerOperand());
  if (!address.exact() || address.stride != 0) return Shape::of_varying();
  if (gang_) return address.uniform() || load.isSimple() ? address : Shape::of_varying();
  // A load can differ between gangs if it reads private memory, of which each gang has a copy. So can an
  // atomic load, and a vector load, which may cover inactive lanes' memory that other gangs write.
  const bool shared =
      load.getPointerAddressSpace() != private_space && load.getPointerAddressSpace() != generic_space;
  const bool argument = isa<Argument>(getUnderlyingObject(load.getPointerOperand()));
  return (shared || argument) && load.isSimple() && !load.getType()->isVectorTy() ? Shape{}
                                                                                  : Shape::of_varying();
}

Shape Divergence::shape_of_instruction(const Instruction& instruction) const {
  if (const auto* phi = dyn_cast<PHINode>(&instruction)) return shape_of_phi(*phi);
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) return shape_of_load(*load);
  if (primitive_of(&instruction) != Primitive::none) return shape_of_primitive(instruction);
  if (isa<AllocaInst>(instruction)) return gang_ ? Shape{} : Shape::of_varying();

  const auto shape_of = [this](const Value* value) { return shape(value); };
  const bool same_operands =
      all_of(instruction.operand_values(), [&](auto* v) { return shape(v).uniform(); });
  // A uniform store or a fence can run once for the whole gang. A read-modify-write or a call cannot.
  if (isa<StoreInst, FenceInst>(instruction)) return same_operands ? Shape{} : Shape::of_varying();
  if (instruction.mayWriteToMemory()) return Shape::of_varying();
  if (instruction.mayReadFromMemory()) return gang_ && same_operands ? Shape{} : Shape::of_varying();
  return infer_shape(instruction, shape_of, gang_.value_or(Gang{}));
}

void Divergence::visit_route(unsigned block) {
  if (guarded(block)) propagate_route(block, {}, false);
  const bool has_work_items = guarded(block) || !routes_[block].may_be_empty;
  SmallVector<unsigned, 2> targets;
  for (const BasicBlock* successor : successors(order_.block(block)))
    targets.push_back(order_.position(successor));
  if (branch_diverges(order_.block(block))) return propagate_route(block, targets, false);
  for (const unsigned target : targets) propagate_route(block, target, has_work_items);
}

void Divergence::propagate_route(unsigned block, ArrayRef<unsigned> targets, bool target_has_work_items) {
  const unsigned reached = next(block, targets);
  Route& route = routes_[reached];
  for (const unsigned later : to_vector(concat<const unsigned>(waiting(block), targets))) {
    auto* const place = lower_bound(route.waiting, later);
    if (later == reached || (place != route.waiting.end() && *place == later)) continue;
    route.waiting.insert(place, later);
    changed_ = true;
  }

  bool may_be_empty = !target_has_work_items || reached != targets.front();
  if (order_.follows_anchor(reached)) {
    const unsigned anchor = order_.anchor(reached);
    may_be_empty = routes_[anchor].may_be_empty && !guarded(anchor);
  }
  // If no work-item waits at another block, then all are at this one, so it is not empty.
  if (may_be_empty && !route.waiting.empty() && !route.may_be_empty) route.may_be_empty = changed_ = true;
}

}  // namespace weft
