#pragma once

#include <llvm/IR/Module.h>

#include <string>

namespace weft {

/// Writes what a kernel looks like after each stage, as FOLDER/KERNEL.NN-STAGE.ll, and checks that it is
/// valid. With no folder it does neither. A file that cannot be written is passed over.
class Dumps {
 public:
  Dumps(std::string folder, std::string kernel) : folder_(std::move(folder)), kernel_(std::move(kernel)) {}

  bool wanted() const { return !folder_.empty(); }
  void after(llvm::StringRef stage, const llvm::Module& module);
  void write(const llvm::Twine& suffix, llvm::StringRef text) const;

 private:
  std::string folder_;
  std::string kernel_;
  unsigned stages_ = 0;
};

/// Throws InternalError unless the module is well formed.
void verify(const llvm::Module& module, llvm::StringRef stage);

}  // namespace weft
