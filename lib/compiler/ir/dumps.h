#pragma once

#include <llvm/IR/Module.h>

#include <string>

#include "protocol/messages.h"

namespace weft {

/// Writes the IR after each stage to FOLDER/KERNEL.NN-STAGE.ll, and verifies it, if the request asks for
/// either. Errors in writing a file are ignored.
class Dumps {
 public:
  explicit Dumps(const GenerateRequest& request)
      : folder_(request.dump_folder),
        kernel_(request.kernel),
        verifies_(request.verifies_stages || wanted()) {}

  bool wanted() const { return !folder_.empty(); }
  void after(llvm::StringRef stage, const llvm::Module& module);
  /// Verifies the IR after a stage that has no dump file.
  void check(llvm::StringRef stage, const llvm::Module& module) const;
  void write(const llvm::Twine& suffix, llvm::StringRef text) const;

 private:
  std::string folder_;
  std::string kernel_;
  bool verifies_;
  unsigned stages_ = 0;
};

/// Throws InternalError unless the module is well formed.
void verify(const llvm::Module& module, llvm::StringRef stage);

}  // namespace weft
