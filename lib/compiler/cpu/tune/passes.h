// Optional optimisations for CPUs, in the order in which cpu/pipeline.cpp runs them. A pass that returns a
// bool returns true if it changed the function. Tests: tests/compiler/cpu/.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/cpu/analysis/gang.h"
#include "compiler/ir/optimizer.h"
#include "protocol/native_code.h"

namespace weft {

/// Marks the atomic updates that a thread may hold back until it has run its work-groups, as in a histogram.
/// They are relaxed, their results are unused, and the kernel does nothing else with their buffers. All of
/// the kernel's atomic operations outside local memory must be such updates.
bool mark_deferrable_atomics(llvm::Function& item, const Specialization& facts);

/// Runs LLVM's loop vectoriser on a kernel that stays scalar, such as a single work-item that loops over all
/// the data.
bool vectorize_own_loops(llvm::Function& item, Optimizer& optimizer);

/// Marks the stores to large buffers that the kernel never reads. Where a gang's store fills whole cache
/// lines, widening then makes it non-temporal. Needs canonical form.
bool mark_streaming_stores(llvm::Function& item, const Gang& gang, const Specialization& facts,
                           Optimizer& optimizer);

/// Combines the marked updates of each address in a small private table, and makes one atomic update when the
/// address leaves the table or the function returns. Needs the result of loop_over_groups. Both are in
/// combine_atomics.cpp.
void combine_atomics(llvm::Function& range);

/// Reassociates sums of integer vectors, and xors of scalars, so that the operand that is ready last is added
/// last. This shortens the critical path of hashes and ciphers. Must run after InstCombine, which would move
/// constants to the end.
bool shorten_chains(llvm::Function& function);

/// Adds a fence before each return, because non-temporal stores are weakly ordered.
void fence_streaming_stores(llvm::Function& range);

/// Adds prefetches to loops that step through a large buffer with a long stride, such as down a column or by
/// the global size.
bool prefetch_far_walks(llvm::Function& range, const Specialization& facts, Optimizer& optimizer);

}  // namespace weft
