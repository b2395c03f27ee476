#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instruction.h>

#include <set>

#include "protocol/native_code.h"

namespace weft {

/// Collects the vectoriser's remarks for `--report`, by source line. If no report was requested, the module
/// has no line numbers, and nothing is collected.
class Remarks {
 public:
  void add(const llvm::DILocation* place, const llvm::Twine& text) {
    if (place) remarks_.insert({place->getFilename().str(), place->getLine(), text.str()});
  }
  void add(const llvm::Instruction& instruction, const llvm::Twine& text) {
    add(instruction.getDebugLoc(), text);
  }

  /// Returns the remarks in order of file and line, without duplicates.
  std::vector<Remark> list() const { return {remarks_.begin(), remarks_.end()}; }

 private:
  std::set<Remark> remarks_;
};

}  // namespace weft
