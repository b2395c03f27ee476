#pragma once

#include <llvm/IR/Function.h>

#include <vector>

namespace weft {

/// Returns the integer arguments that are worth specialising on: those that determine a loop's trip count,
/// and divisors. An argument that only bounds the global id is not included.
std::vector<uint32_t> arguments_worth_knowing(llvm::Function& item);

}  // namespace weft
