#pragma once

#include <llvm/ADT/SetVector.h>

#include "compiler/cpu/analysis/divergence.h"

namespace weft {

using SetOfInstructions = llvm::SmallSetVector<const llvm::Instruction*, 16>;

/// Returns the values that some lanes may compute but never use.
///
/// LLVM hoists arithmetic out of the branches that guard it, and keeps its no-wrap flags. In a lane that does
/// not take the branch the result may be poison, so other lanes' values must not be derived from that lane's.
SetOfInstructions find_ignored_values(const Divergence& divergence);

}  // namespace weft
