#pragma once

#include <optional>

#include "compiler/ir/optimizer.h"

namespace weft {

/// A bound on the instructions that one call of the function executes, whatever its arguments and whatever is
/// in memory. Empty if some loop or copy has no constant bound. Needs reducible loops.
std::optional<uint64_t> most_instructions(llvm::Function& function, Optimizer& optimizer);

}  // namespace weft
