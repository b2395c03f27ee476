#pragma once

#include <llvm/Analysis/ScalarEvolution.h>

namespace weft {

/// A *walk* is an address that advances by the same number of bytes in each iteration of a loop.
struct Walk {
  const llvm::SCEV* start;
  const llvm::SCEV* step;
};

/// Returns the address as a walk, if that can be proved.
///
/// `in_small_object` promises that every iteration accesses the address, in an object of under 2 GiB. A
/// 32-bit index then cannot wrap, even without no-wrap flags, because the address would jump by 4 GiB or
/// more.
std::optional<Walk> walk_of(llvm::Value& address, llvm::Loop& loop, llvm::ScalarEvolution& evolution,
                            bool in_small_object);

/// Returns the walk that the address would make if no index wrapped. This is a guess, so use it only for
/// hints.
std::optional<Walk> guess_walk(llvm::Value& address, llvm::Loop& loop, llvm::ScalarEvolution& evolution);

}  // namespace weft
