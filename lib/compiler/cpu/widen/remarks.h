#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instruction.h>

#include <set>

#include "protocol/native_code.h"

namespace weft {

/// What a kernel's author would want to know of its code, by source line. A compilation that nobody asked
/// about has dropped its line numbers, and so collects nothing.
class Remarks {
 public:
  void add(const llvm::DILocation* place, const llvm::Twine& text) {
    if (place) remarks_.insert({place->getFilename().str(), place->getLine(), text.str()});
  }
  void add(const llvm::Instruction& instruction, const llvm::Twine& text) {
    add(instruction.getDebugLoc(), text);
  }

  /// In the order of their lines, without repeats.
  std::vector<Remark> list() const { return {remarks_.begin(), remarks_.end()}; }

 private:
  std::set<Remark> remarks_;
};

}  // namespace weft
