#pragma once

#include <llvm/Analysis/ScalarEvolution.h>

namespace weft {

/// An address that moves by the same number of bytes in each round of a loop.
struct Walk {
  const llvm::SCEV* start;
  const llvm::SCEV* step;
};

/// Empty unless the address is proved to move so.
///
/// `in_small_object` says that every round accesses the address, and that it lies in an object of under 2
/// GiB. An index of 32 bits then cannot wrap, even if it is unsigned: the address would jump by 4 GiB or
/// more.
std::optional<Walk> walk_of(llvm::Value& address, llvm::Loop& loop, llvm::ScalarEvolution& evolution,
                            bool in_small_object);

/// How the address would move if no index wrapped. Only for hints, where a wrong guess costs nothing but
/// time.
std::optional<Walk> guess_walk(llvm::Value& address, llvm::Loop& loop, llvm::ScalarEvolution& evolution);

}  // namespace weft
