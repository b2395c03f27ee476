#pragma once

#include <llvm/Analysis/ScalarEvolution.h>

namespace weft {

/// An address that moves by the same number of bytes in each round of a loop.
struct Walk {
  const llvm::SCEV* start;
  const llvm::SCEV* step;
};

/// With `small_memory`, the address stays within 2 GiB. An index of 32 bits then cannot wrap from one round
/// to the next, even if it is unsigned.
std::optional<Walk> walk_of(llvm::Value& address, llvm::Loop& loop, llvm::ScalarEvolution& evolution,
                            bool small_memory);

}  // namespace weft
