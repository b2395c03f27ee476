#pragma once

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>

namespace weft {

/// True unless the two addresses are known to point into different objects.
bool may_share_object(const llvm::Value* a, const llvm::Value* b, llvm::AAResults& aliases);

/// True if the loop may be unable to end until another work-item, or the host, changes memory. Returns false
/// only with one of these proofs:
///
/// - No exit depends, through values, branches or memory, on an atomic or volatile read in the loop. In a
///   loop with a fence, every read of shared memory counts as such a read.
/// - The loop ends when a compare-and-swap succeeds, and each attempt expects the value last read from
///   memory.
/// - The loop ends when an atomic counter passes a fixed limit, and each iteration moves the counter towards
///   it.
///
/// Needs reducible loops with one latch each.
bool may_wait(const llvm::Loop& loop, llvm::FunctionAnalysisManager& analyses);

}  // namespace weft
