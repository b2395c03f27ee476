// Schedules long loops for the caches and the registers, across the work-items of a Tile.
// Tests: tests/kernels/tiles_test.cpp.
#pragma once

#include "compiler/cpu/analysis/gang.h"
#include "compiler/ir/optimizer.h"
#include "protocol/native_code.h"
#include "target/isa.h"

namespace weft {

/// Returns the kinds of tile that the kernel's loops would gain from. Needs canonical form.
Rearrangements advise_tiles(llvm::Function& item, const Specialization& facts, Optimizer& optimizer);

/// True if each local id is only added to a multiple of its group id, as in code that was ported from CUDA.
/// Such a kernel loses nothing if its groups are merged.
bool only_rebuilds_global_ids(llvm::Function& item);

/// Returns the gang for a tall tile: a few rows, as wide as lets their loop-carried values stay in registers.
/// Returns nothing if the kernel is too large for that. Needs canonical form.
std::optional<Gang> choose_register_tile(llvm::Function& item, const Specialization& facts,
                                         const VectorUnit& unit, Optimizer& optimizer);

/// Cuts loops into *strips* of iterations, and yields after each strip, so that all the gangs of the tile run
/// one strip while its data is in the cache. Each work-item's own operations keep their order.
///
///     for (k < n)                   =>   for (strip) {
///       sum += a[y][k] * b[k][x]           if (first in column x) copy b[strip][x] to panel
///                                          for (k in strip) sum += a[y][k] * panel[k][x]
///                                          yield }
///
/// In a tall tile, the loads that all rows share come from a contiguous *panel*, which the first work-item of
/// each column fills. Returns true if it cut a loop. Needs and preserves canonical form.
bool tile_loops(llvm::Function& item, const Specialization& facts, Optimizer& optimizer);

}  // namespace weft
