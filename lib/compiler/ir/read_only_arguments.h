#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Function.h>

namespace weft {

/// The kind of the metadata that marks the program's inline assembly, which may write anywhere. A back end's
/// own writes no argument.
inline constexpr llvm::StringLiteral program_assembly = "weft.program_assembly";

/// The pointer arguments of a work-item's function whose memory is not written while the kernel runs.
class ReadOnlyArguments {
 public:
  explicit ReadOnlyArguments(llvm::Function& item);

  /// True if the pointer certainly points into the memory of such an argument.
  bool cover(const llvm::Value* pointer) const;

 private:
  llvm::SmallPtrSet<const llvm::Value*, 8> arguments_;
};

}  // namespace weft
