#pragma once

#include <llvm/IR/Function.h>

#include <set>

namespace weft {

/// The bytes that a function accesses through one of its pointer parameters.
struct Footprint {
  uint64_t bytes = 0;             ///< No access reaches further from the pointer.
  std::set<uint64_t> edges = {};  ///< The offsets at which an accessed element starts or ends.
  bool is_written = false;

  void add(const Footprint& other);
  /// Divides the bytes into integers that follow the edges, and returns their sizes.
  std::vector<uint64_t> piece_sizes() const;
};

/// Returns a footprint for each parameter. Returns nothing if the function has any other effect or input: if
/// it accesses memory at a variable offset, other than its allocas and constants, or has large allocas, or
/// lets a pointer escape.
std::optional<std::vector<Footprint>> find_footprints(llvm::Function& function);

}  // namespace weft
