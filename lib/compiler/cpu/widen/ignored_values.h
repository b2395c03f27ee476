#pragma once

#include <llvm/ADT/SetVector.h>

#include "compiler/cpu/analysis/divergence.h"

namespace weft {

using SetOfInstructions = llvm::SmallSetVector<const llvm::Instruction*, 16>;

/// The values that one work-item of a gang may compute and ignore while another uses its own.
///
/// The optimiser moves arithmetic out of the branches that guard it, flags and all. In a lane that does not
/// take the branch, the result may then be poison, and no other lane's value may be derived from it.
SetOfInstructions find_ignored_values(const Divergence& divergence);

}  // namespace weft
