#include "compiler/cpu/analysis/walks.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

namespace weft {

using namespace llvm;

namespace {

std::optional<Walk> as_walk(const SCEV* value, const Loop& loop, ScalarEvolution& evolution) {
  const auto* series = dyn_cast_or_null<SCEVAddRecExpr>(value);
  if (!series || series->getLoop() != &loop || !series->isAffine()) return std::nullopt;
  return Walk{series->getStart(), series->getStepRecurrence(evolution)};
}

/// The rule for `scale * extend(index)` with a 32-bit index, where a wrap would move the address by over 2
/// GiB.
std::optional<Walk> walk_of_extended_index(const SCEV* term, const Loop& loop, ScalarEvolution& evolution) {
  constexpr unsigned small_bits = 15;  // So `scale * step` has at most 30 bits.
  const SCEVConstant* scale = cast<SCEVConstant>(evolution.getOne(term->getType()));
  if (const auto* product = dyn_cast<SCEVMulExpr>(term); product && product->getNumOperands() == 2) {
    scale = dyn_cast<SCEVConstant>(product->getOperand(0));
    term = product->getOperand(1);
  }
  if (!scale || !scale->getAPInt().isSignedIntN(small_bits) ||
      !isa<SCEVZeroExtendExpr, SCEVSignExtendExpr>(term))
    return std::nullopt;
  const SCEV* index = cast<SCEVCastExpr>(term)->getOperand();
  const std::optional<Walk> narrow = as_walk(index, loop, evolution);
  const auto* step = narrow ? dyn_cast<SCEVConstant>(narrow->step) : nullptr;
  if (!step || !step->getAPInt().isSignedIntN(small_bits) || !index->getType()->isIntegerTy(32))
    return std::nullopt;
  const SCEV* start = isa<SCEVZeroExtendExpr>(term)
                          ? evolution.getZeroExtendExpr(narrow->start, term->getType())
                          : evolution.getSignExtendExpr(narrow->start, term->getType());
  return Walk{evolution.getMulExpr(scale, start),
              evolution.getMulExpr(scale, evolution.getSignExtendExpr(step, term->getType()))};
}

}  // namespace

std::optional<Walk> walk_of(Value& address, Loop& loop, ScalarEvolution& evolution, bool in_small_object) {
  const SCEV* whole = evolution.getSCEV(&address);
  const auto* sum = dyn_cast<SCEVAddExpr>(whole);
  if (!sum || !in_small_object) return as_walk(whole, loop, evolution);

  SmallVector<const SCEV*> fixed;
  SmallVector<const SCEV*> moving;
  for (const SCEV* term : sum->operands())
    (evolution.isLoopInvariant(term, &loop) ? fixed : moving).push_back(term);
  if (moving.size() != 1 || !moving.front()->getType()->isIntegerTy(64)) return std::nullopt;
  const std::optional<Walk> walk = walk_of_extended_index(moving.front(), loop, evolution);
  if (!walk) return std::nullopt;
  fixed.push_back(walk->start);
  return Walk{evolution.getAddExpr(fixed), walk->step};
}

std::optional<Walk> guess_walk(Value& address, Loop& loop, ScalarEvolution& evolution) {
  return as_walk(PredicatedScalarEvolution(evolution, loop).getAsAddRec(&address), loop, evolution);
}

}  // namespace weft
