#pragma once

#include <llvm/Analysis/LoopInfo.h>

namespace weft {

/// Whether a loop may be unable to end until another work-item, or the host, changes memory. It is false only
/// with one of these proofs:
///
/// - No exit depends, through values, branches or memory, on an atomic or volatile read in the loop. In a
///   loop with a fence, every read of shared memory counts as one.
/// - The loop ends when a compare-and-swap succeeds, and each try expects what was last seen in memory.
/// - The loop ends when a counter passes a fixed limit, and each round moves the counter towards it.
///
/// Needs reducible loops with one latch each.
bool may_wait(const llvm::Loop& loop, llvm::FunctionAnalysisManager& analyses);

}  // namespace weft
