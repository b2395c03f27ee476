// Finds the loops that gain from running in a Tile.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

#include "protocol/native_code.h"

namespace weft {

/// A load that gives the same values to all work-items with the same x, in every iteration of its loop.
struct SharedLoad {
  llvm::LoadInst* load;
  bool is_contiguous;  ///< Adjacent work-items read adjacent elements.
};

struct TileLoop {
  llvm::Loop* loop;
  llvm::SmallVector<SharedLoad, 2> shared_loads = {};  ///< Only for a tall tile.
  unsigned carried_bytes = 0;  ///< The size of the varying values that one work-item carries around the loop.
};

/// Returns the innermost loops that gain from this kind of tile. Needs canonical form.
llvm::SmallVector<TileLoop, 2> find_tile_loops(llvm::Function& item, Tile tile, const Specialization& facts,
                                               llvm::FunctionAnalysisManager& analyses);

}  // namespace weft
