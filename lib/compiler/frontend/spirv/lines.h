#pragma once

#include <llvm/IR/DIBuilder.h>

#include "compiler/frontend/spirv/reader.h"

namespace weft::spirv {

/// Turns OpLine into LLVM's line tables, for checks and remarks.
class Lines {
 public:
  explicit Lines(Reader& reader);

  /// Must see each statement before the reader does.
  void see(const Statement& statement);
  /// Gives the kernels that wrap functions those functions' lines.
  void finish();

 private:
  llvm::DISubprogram* describe(llvm::Function& function, llvm::DIFile* file, unsigned line);

  Reader& reader_;
  llvm::DIBuilder debug_;
  const Statement* line_ = nullptr;  ///< The OpLine that applies.
};

}  // namespace weft::spirv
