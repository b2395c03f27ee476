// A rough model of a modern out-of-order core, good enough to rank the ways of running one kernel.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include "compiler/cpu/analysis/gang.h"

namespace weft {

struct Cost {
  double cycles_per_item = 0;
  double instructions = 0;  ///< The estimated size of the machine code, which predicts compile time.
  /// The gang's speed depends on the data: it gathers, scatters, runs something lane by lane, or diverges in
  /// a loop.
  bool is_irregular = false;
  bool gathers = false;  ///< It gathers or scatters.
  /// A loop's lanes choose among dozens of cases, as in an interpreter. If they choose differently, the gang
  /// runs a case for each, and tests all the others.
  bool is_multiway = false;
};

/// Estimates the cost of running the function in gangs of this shape. A gang of one means scalar code. Needs
/// canonical form.
Cost estimate_cost(llvm::Function& item, const Gang& gang, const VectorUnit& unit);

/// True if the block is a single-block loop that is bound by latency: its loop-carried dependence takes long
/// enough that several more work-items could run in the meantime.
bool is_latency_bound(const llvm::BasicBlock& block, const Throughputs& cycles);

/// Marks the remainder loop that unrolling leaves, so that the model assumes few iterations for it.
void mark_as_remainder(llvm::Loop& loop);

/// Estimates how often a block runs for each run of the entry block.
double weight(const llvm::BasicBlock& block, const llvm::LoopInfo& loops);

}  // namespace weft
