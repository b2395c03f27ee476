#pragma once

#include <memory>
#include <string>

#include "protocol/native_code.h"

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace weft {

/// A kind of CPU: what it can do, and its back end.
class CpuTarget {
 public:
  /// Throws ProgramError if there is no back end for the triple.
  explicit CpuTarget(const Target& target);
  ~CpuTarget();

  llvm::TargetMachine& machine() const { return *machine_; }

  unsigned vector_bits() const;  ///< 128, 256 or 512.
  unsigned vector_registers() const;
  bool has_mask_registers() const;
  bool has_masked_memory() const;
  bool has_gathers() const { return has("avx2"); }
  bool has_long_conversions() const { return has("avx512dq"); }
  bool has_fma() const;
  bool has_rounding() const;
  bool has_fine_estimates() const;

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
  bool has(std::string_view feature) const;

  Target target_;
  std::unique_ptr<llvm::TargetMachine> machine_;
};

}  // namespace weft
