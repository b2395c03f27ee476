#pragma once

#include <optional>

#include "compiler/ir/optimizer.h"

namespace weft {

/// Returns an upper bound on the instructions that one call of the function executes, for any arguments and
/// memory contents. There is none if a loop or a copy has no constant bound. Needs reducible loops.
std::optional<uint64_t> most_instructions(llvm::Function& function, Optimizer& optimizer);

}  // namespace weft
