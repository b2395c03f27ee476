// Chooses how many work-items run as one vector, and first rewrites the accesses that affect that choice.
// Tests: tests/compiler/cpu/.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/cpu/analysis/gang.h"
#include "compiler/ir/optimizer.h"
#include "protocol/native_code.h"

namespace weft {

/// True if the kernel's own vector types, such as float8, already fill the vector registers and keep the
/// vector units busy.
bool is_written_in_wide_vectors(llvm::Function& item, const VectorUnit& unit);

/// Uses up the freedom that fast-math flags give, so that every gang computes the same bits: fuses the
/// products that may be contracted, and then drops the flags.
void fix_float_semantics(llvm::Function& item);

/// Makes each compare-and-swap loop a serial region, which one lane finishes before the next starts. In a
/// gang, lanes with the same address would make each other retry. Returns true if there was such a loop.
/// Needs and preserves canonical form.
bool serialize_retry_loops(llvm::Function& item, Optimizer& optimizer);

/// Unrolls short loops in which each work-item reads or writes consecutive elements of its own row, so that
/// join_accesses can merge them. `gang` is a typical gang. Returns true if it unrolled a loop. Needs and
/// preserves canonical form.
///
///     for (k) sum += a[id * n + k]   =>   for (k by 4) { sum += row[k]; ... sum += row[k + 3] } and the rest
bool unroll_row_walks(llvm::Function& item, const Gang& gang, bool small_buffers, Optimizer& optimizer);

/// Merges one work-item's adjacent scalar accesses into a short vector access, where each would otherwise
/// become a gather or a scatter. A gang then makes one such access for each lane, and transposes the vectors.
/// Returns true if it merged any. Needs and preserves canonical form.
bool join_accesses(llvm::Function& item, const Gang& gang, Optimizer& optimizer);

/// The constraints on the choice of a tiling.
struct PlanRequest {
  VectorUnit unit;
  std::array<uint32_t, 3> local_size{};  ///< Zeros if it is known only at run time.
  unsigned width = 0;                    ///< The required gang width, or zero for any.
  bool is_linear = false;                ///< Each gang must consist of consecutive linear local ids.
};

/// Chooses the gang with the lowest estimated cost. Needs canonical form.
Tiling plan(llvm::Function& item, const PlanRequest& request);

/// Returns the other gangs that are worth timing against the chosen one, the most promising first. Needs
/// canonical form.
std::vector<Rival> find_rivals(llvm::Function& item, const PlanRequest& request, const Gang& chosen);

/// Returns the tiling for a gang that find_rivals returned.
Tiling tiling_for(const Tuning& tuning, const PlanRequest& request);

/// Returns a dimension along which lanes would be much faster than along dimension 0, or else 0. The typical
/// case is a kernel that uses dimension 0 as an array's row index. With `keeps_groups` the local size is
/// fixed; otherwise the runtime will choose a new one. Needs canonical form.
unsigned better_lane_dimension(llvm::Function& item, const PlanRequest& request, bool keeps_groups);

}  // namespace weft
