#pragma once

#include <memory>
#include <string>

#include "support/bytes.h"
#include "target/target.h"

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace weft {

/// LLVM's back end for a kind of CPU.
class CpuTarget {
 public:
  /// Throws ProgramError if there is no back end for the triple.
  explicit CpuTarget(const Target& target);
  ~CpuTarget();

  llvm::TargetMachine& machine() const { return *machine_; }

  /// Moves a module from SPIR to this CPU. Fixes every offset, size and alignment under SPIR's layout, then
  /// sets the triple, the data layout, the calling conventions and the functions' attributes. Keeps address
  /// spaces 1 to 4, which the back ends treat as one flat space.
  void retarget(llvm::Module& module) const;

  struct Output {
    Bytes library;  ///< A shared object or DLL that imports nothing and exports the external functions.
    uint64_t stack_bytes = 0;  ///< No chain of calls needs more.
  };

  /// Generates native code for a retargeted module, which is of no use afterwards.
  Output emit(llvm::Module& module, bool optimize, std::string* assembly = nullptr) const;

 private:
  Target target_;
  std::unique_ptr<llvm::TargetMachine> machine_;
};

}  // namespace weft
