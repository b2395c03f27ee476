// The passes that put work-items on vector lanes, in the order in which pipeline.cpp runs them.
// Each has tests in tests/compiler/, in a file of its name. An optional one returns whether it applied.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/cpu/analysis/gang.h"
#include "compiler/cpu/widen/remarks.h"
#include "compiler/ir/optimizer.h"

namespace weft {

/// Whether the kernel's author has filled the vector registers already, with types like float8, and keeps
/// them busy.
bool is_written_in_wide_vectors(llvm::Function& item, const VectorUnit& unit);

/// Splits short vectors into their elements, each of which can then have its own shape. Loads and stores stay
/// whole, so that a gang's are still one block of memory. Copies and fills of a known size become plain
/// accesses.
void scalarize(llvm::Function& item, Optimizer& optimizer);

/// Unrolls the short loops in which each work-item walks along a row of its own, so that join_accesses finds
/// neighbours in them. `gang` is a typical one. Needs canonical form, and leaves it.
///
///     for (k) sum += a[id * n + k]   =>   for (k by 4) { sum += row[k]; ... sum += row[k + 3] } and the rest
bool unroll_row_walks(llvm::Function& item, const Gang& gang, bool small_buffers, Optimizer& optimizer);

/// Joins accesses that would each be a gather or a scatter, but are adjacent within a work-item, into one of
/// a short vector. A gang makes those lane by lane, and transposes them. Needs canonical form, and leaves it.
bool join_accesses(llvm::Function& item, const Gang& gang, Optimizer& optimizer);

/// What limits the choice of a tiling.
struct PlanRequest {
  VectorUnit unit;
  std::array<uint32_t, 3> local_size{};  ///< Zeros if it is known only at run time.
  unsigned width = 0;                    ///< The gang width, unless it is zero.
  bool sub_groups = false;               ///< Gangs must be runs of linear local ids.
};

/// Chooses the gang. Needs canonical form.
Tiling plan(llvm::Function& item, const PlanRequest& request);

/// A dimension along which lanes would be much faster than along dimension 0, or else 0. That is so of a
/// kernel in which dimension 0 chooses an array's row. Unless `keeps_groups`, the local size will be chosen
/// anew for it. Needs canonical form.
unsigned better_lane_dimension(llvm::Function& item, const PlanRequest& request, bool keeps_groups);

/// Fits the function to a tiling. If that is flat, the ids in y and z are derived from the one in x. If the
/// last gang of a row may stick out of the group, the work-items that do not exist return at once:
///
///     body   =>   if (local_id(0) < local_size(0)) body
void map_ids(llvm::Function& item, const Tiling& tiling);

/// Gives each work-item of a gang its own copy of the private variables that are still in memory.
///
/// A variable whose address goes nowhere else is interleaved as `[element][lane]`, so that when all
/// work-items use the same index, the gang's access is one vector.
bool lay_out_private_memory(llvm::Function& item, const Gang& gang);

/// Adds an unmasked copy of the code under a bounds check, for the gangs that lie wholly on one side of it.
///
///     if (id < n) body   =>   if (agree(id < n)) { if (agreed(id < n)) body' } else if (id < n) body
///
/// Needs canonical form, and leaves it.
bool version_guards(llvm::Function& item, const Gang& gang, Optimizer& optimizer);

/// Turns a function for one work-item into one for a gang: values into vectors, and divergent branches into
/// masks.
///
/// What is uniform stays scalar, and so do the bases of strided values. Inactive lanes get safe divisors and
/// change no memory. Volatile accesses stay volatile, and touch only their own bytes. A block that does
/// anything of weight runs only if some lane is active. Barriers stay, as calls of the whole gang. Needs
/// canonical form.
void widen(llvm::Function& item, const Gang& gang, const VectorUnit& unit, Remarks& remarks);

/// Makes masks vectors of 32-bit integers, for processors that keep them in ordinary vector registers. Back
/// ends would otherwise pack each one into bytes between blocks. Must come last, since InstCombine undoes it.
void promote_masks(llvm::Function& function, const VectorUnit& unit);

}  // namespace weft
