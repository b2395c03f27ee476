#pragma once

#include <llvm/Target/TargetMachine.h>

#include "support/bytes.h"
#include "target/target.h"

namespace weft {

/// LLVM's code generator for one NVIDIA architecture.
class NvptxTarget {
 public:
  /// Throws ProgramError unless the target's features have the form that target/nvptx.h describes.
  explicit NvptxTarget(const Target& target);

  llvm::TargetMachine& machine() const { return *machine_; }
  unsigned architecture() const { return architecture_; }  ///< For example, 90 for sm_90.

  /// Moves a module to NVPTX, where local pointers have 32 bits. Needs NVPTX's address space numbers.
  void retarget(llvm::Module& module) const;
  /// Marks a function as a kernel. The driver's compiler limits its registers so that a group of this size
  /// fits.
  static void make_kernel(llvm::Function& function, unsigned max_group_items);
  /// Returns the PTX for a retargeted module.
  Bytes emit(llvm::Module& module, bool optimize) const;

 private:
  std::unique_ptr<llvm::TargetMachine> machine_;
  unsigned architecture_ = 0;
};

}  // namespace weft
