#pragma once

#include <llvm/IR/Function.h>

#include <vector>

namespace weft {

/// The integer arguments whose values would make much better code: those that decide how often a loop runs,
/// and those that the kernel divides by. A bound that only guards against stray ids is not among them.
std::vector<uint32_t> arguments_worth_knowing(llvm::Function& item);

}  // namespace weft
