#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Function.h>

namespace weft {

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
