#pragma once

#include <llvm/ADT/SetVector.h>

namespace llvm {
class Function;
class GlobalVariable;
}  // namespace llvm

namespace weft {

/// The functions and variables that a function refers to, directly or through calls, in order of first use.
struct Reach {
  llvm::SetVector<const llvm::Function*> functions;  ///< The root comes first. Declarations are included.
  llvm::SetVector<llvm::GlobalVariable*> variables;
};

Reach find_reach(const llvm::Function& root);

}  // namespace weft
