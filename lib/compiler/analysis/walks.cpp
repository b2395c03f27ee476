#include "compiler/analysis/walks.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

namespace weft {

using namespace llvm;

std::optional<Walk> walk_of(Value& address, Loop& loop, ScalarEvolution& evolution, bool small_memory) {
  const auto holds = [&](const SCEVPredicate* assumption) {
    const auto* no_wrap = dyn_cast<SCEVWrapPredicate>(assumption);
    return small_memory && no_wrap && evolution.getTypeSizeInBits(no_wrap->getExpr()->getType()) >= 32;
  };
  PredicatedScalarEvolution assuming(evolution, loop);
  const SCEVAddRecExpr* series = assuming.getAsAddRec(&address);
  if (!series || series->getLoop() != &loop || !series->isAffine() ||
      !all_of(cast<SCEVUnionPredicate>(assuming.getPredicate()).getPredicates(), holds))
    return std::nullopt;
  return Walk{series->getStart(), series->getStepRecurrence(evolution)};
}

}  // namespace weft
