#pragma once

#include <llvm/Target/TargetMachine.h>

#include "support/bytes.h"
#include "target/target.h"

namespace weft {

/// A generation of NVIDIA's GPUs, and its back end.
class NvptxTarget {
 public:
  /// Throws ProgramError unless the features are those that target/nvptx.h gives.
  explicit NvptxTarget(const Target& target);

  llvm::TargetMachine& machine() const { return *machine_; }
  unsigned architecture() const { return architecture_; }  ///< Such as 90.

  /// Moves a module to the GPU, where local pointers have 32 bits. Needs NVPTX's address spaces.
  void retarget(llvm::Module& module) const;
  /// Makes a function one that the host launches. The driver's compiler leaves registers for a group of this
  /// size.
  static void make_kernel(llvm::Function& function, unsigned max_group_items);
  /// The PTX for a retargeted module.
  Bytes emit(llvm::Module& module, bool optimize) const;

 private:
  std::unique_ptr<llvm::TargetMachine> machine_;
  unsigned architecture_ = 0;
};

}  // namespace weft
