#pragma once

#include <llvm/ADT/SetVector.h>

namespace llvm {
class Function;
class GlobalVariable;
}  // namespace llvm

namespace weft {

/// What a function names, itself or through any calls, in the order of first mention.
struct Reach {
  llvm::SetVector<const llvm::Function*> functions;  ///< The root first. Includes mere declarations.
  llvm::SetVector<llvm::GlobalVariable*> variables;
};

Reach find_reach(const llvm::Function& root);

}  // namespace weft
