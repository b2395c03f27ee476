#pragma once

#include <llvm/ADT/MapVector.h>

#include <cstdint>

namespace llvm {
class Function;
class GlobalVariable;
}  // namespace llvm

namespace weft {

struct LocalLayout {
  llvm::MapVector<llvm::GlobalVariable*, uint64_t> offsets;  ///< From the start of the group's local memory.
  uint64_t bytes = 0;
};

/// Lays out the `local` variables that a kernel reaches through any calls. If optimisation later removes some
/// of them, the rest never need more bytes than all did.
LocalLayout lay_out_local_variables(const llvm::Function& kernel);

}  // namespace weft
