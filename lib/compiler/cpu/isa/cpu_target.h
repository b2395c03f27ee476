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

/// LLVM's code generator for one CPU target.
class CpuTarget {
 public:
  /// Throws ProgramError if there is no back end for the triple.
  explicit CpuTarget(const Target& target);
  ~CpuTarget();

  llvm::TargetMachine& machine() const { return *machine_; }

  /// Moves a module from SPIR to this CPU: sets the triple, the data layout, the calling conventions and the
  /// function attributes. Every offset, size and alignment keeps its SPIR value. Address spaces 1 to 4
  /// remain, and the code generator treats them all as ordinary memory.
  void retarget(llvm::Module& module) const;

  struct Output {
    Bytes library;  ///< A shared object or DLL that imports nothing and exports the external functions.
    uint64_t stack_bytes = 0;  ///< An upper bound on the stack that any chain of calls needs.
  };

  /// Generates native code for a retargeted module. The module cannot be used afterwards.
  Output emit(llvm::Module& module, bool optimize, std::string* assembly = nullptr) const;

 private:
  Target target_;
  std::unique_ptr<llvm::TargetMachine> machine_;
};

}  // namespace weft
