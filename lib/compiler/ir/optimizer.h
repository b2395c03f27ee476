#pragma once

#include <llvm/IR/PassManager.h>

#include <memory>

#include "compiler/ir/address_spaces.h"

namespace llvm {
class TargetMachine;
}  // namespace llvm

namespace weft {

/// In a function with more basic blocks than this, some of LLVM's passes take quadratic time and gain little.
inline constexpr size_t huge_block_count = 300;

/// True if the function has hundreds of loops. Loop rotation and trip-count analysis then take quadratic
/// time.
bool has_many_loops(llvm::Function& function);

/// Runs LLVM's passes on one function at a time, with OpenCL's alias rules and no C library.
///
/// Module passes never run, because some of them would assume that a barrier cannot change a `local`
/// variable.
class Optimizer {
 public:
  /// With a null `machine`, the passes use LLVM's default costs. `generic` is the number that the module
  /// gives the generic address space.
  explicit Optimizer(llvm::TargetMachine* machine, unsigned generic = generic_space);
  ~Optimizer();

  /// Runs a pipeline in the syntax of `opt -passes`, and returns true if it changed the function. The
  /// pipeline may also name `infer-named-spaces`, which runs InferAddressSpaces on generic pointers.
  bool run(llvm::Function& function, llvm::StringRef passes);
  /// Runs one of Weft's passes with access to LLVM's analyses.
  void with_analyses(llvm::function_ref<void(llvm::FunctionAnalysisManager&)> pass);

 private:
  struct Managers;
  std::unique_ptr<Managers> managers_;
};

}  // namespace weft
