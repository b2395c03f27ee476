// The passes that put work-items on vector lanes, in the order in which cpu/pipeline.cpp runs them. Each is
// in a file of its name, with tests in tests/compiler/cpu/.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/cpu/analysis/gang.h"
#include "compiler/cpu/widen/remarks.h"
#include "compiler/ir/optimizer.h"

namespace weft {

/// Splits operations on short vectors into scalar ones, so that each element can have its own shape. Loads
/// and stores stay whole, so that a gang still accesses one contiguous block. A memcpy or memset of constant
/// size becomes plain loads and stores.
void scalarize(llvm::Function& item, Optimizer& optimizer);

/// Adapts the local ids to a tiling. In a flat tiling, all three ids are derived from the linear id. If the
/// last gang of a row can extend past the work-group, its surplus lanes return at once:
///
///     body   =>   if (local_id(0) < local_size(0)) body
void map_ids(llvm::Function& item, const Tiling& tiling);

/// Gives each work-item of a gang its own copy of the remaining allocas. Returns true if any is interleaved.
///
/// A variable whose address does not escape is interleaved as `[element][lane]`, so that a gang whose
/// work-items all use the same index accesses one vector.
bool lay_out_private_memory(llvm::Function& item, const Gang& gang);

/// Adds an unmasked copy of the code under a bounds check, for the gangs whose work-items all take the same
/// side of it. Returns true if it added a copy. Needs and preserves canonical form.
///
///     if (id < n) body   =>   if (agree(id < n)) { if (agreed(id < n)) body' } else if (id < n) body
bool version_guards(llvm::Function& item, const Gang& gang, Optimizer& optimizer);

/// Returns a new function that runs a subroutine (ir/subroutine.h) on one lane of some vectors in memory.
/// Once it has been widened, it serves the calls of that subroutine from gangs of this width. In
/// widen_subroutines.cpp.
llvm::Function& frame_subroutine(llvm::Function& subroutine, unsigned width);

/// Turns a function for one work-item into one for a gang: values become vectors, and divergent branches
/// become masks. Needs canonical form.
///
/// Uniform values and the bases of strided values stay scalar. Inactive lanes get safe divisors and change no
/// memory. Volatile accesses stay volatile, and touch only their own bytes. A block that is costly or has
/// side effects runs only if some lane is active. A barrier stays, as one call for the whole gang.
void widen(llvm::Function& item, const Gang& gang, const VectorUnit& unit, Remarks& remarks);

/// Turns masks into vectors of 32-bit integers, on processors without mask registers. LLVM's back ends would
/// otherwise pack a mask into bytes between basic blocks. With mask registers, turns splats of a condition
/// into integers, which LLVM would otherwise join bit by bit. Must run last, since InstCombine undoes it.
void promote_masks(llvm::Function& function, const VectorUnit& unit);

}  // namespace weft
