#pragma once

#include <llvm/IR/Function.h>

#include "compiler/ir/optimizer.h"

namespace weft::vulkan {

/// What SPIR-V's OpSelectionMerge or OpLoopMerge says of a header block.
struct Construct {
  llvm::BasicBlock* merge = nullptr;
  llvm::BasicBlock* latch = nullptr;  ///< A loop's continue target. Null for a selection.
};
using Constructs = llvm::DenseMap<const llvm::BasicBlock*, Construct>;

/// Gives a function SPIR-V's structured control flow, with its blocks in structured order. Every conditional
/// branch then heads a selection, whose arms meet at its merge block unless they break from the innermost
/// loop or return.
///
///     if (a) { if (b) goto x; } y: ...; x: ...
///  => if (a) { to = b ? X : Y; } else to = Y;  if (to == Y) ...; ...
///
/// No block is copied, so work-items that part meet again before the first instruction that they share, as
/// barriers and sub-group operations need. Tests: tests/compiler/vulkan/.
Constructs structurize(llvm::Function& function, Optimizer& optimizer);

}  // namespace weft::vulkan
