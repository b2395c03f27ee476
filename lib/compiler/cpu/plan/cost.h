// A rough model of a modern out-of-order core, good enough to rank the ways of running one kernel.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include "compiler/cpu/analysis/gang.h"

namespace weft {

struct Cost {
  double cycles_per_item = 0;
  double instructions = 0;  ///< Of machine code, which is what compile time follows.
};

/// What the function would cost if it ran in such gangs, which may be of one. Needs canonical form.
Cost estimate_cost(llvm::Function& item, const Gang& gang, const VectorUnit& unit);

/// Whether the block is a loop whose rounds each wait for the last, long enough for several more work-items
/// to have done theirs.
bool waits_for_itself(const llvm::BasicBlock& block);

/// Notes that a loop makes only the few rounds that its unrolled copy has left.
void mark_as_remainder(llvm::Loop& loop);

/// How often a block is taken to run, against the entry block.
double weight(const llvm::BasicBlock& block, const llvm::LoopInfo& loops);

}  // namespace weft
