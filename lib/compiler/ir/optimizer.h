#pragma once

#include <llvm/IR/PassManager.h>

#include <memory>

#include "compiler/ir/address_spaces.h"

namespace llvm {
class TargetMachine;
}  // namespace llvm

namespace weft {

/// On more blocks than this, some of LLVM's passes take quadratic time and gain little.
inline constexpr size_t huge_block_count = 300;

/// Whether it has hundreds of loops. To rotate one, or to guess at its trip count, LLVM visits all the
/// others.
bool has_many_loops(llvm::Function& function);

/// Runs LLVM's own passes on one function at a time. They know OpenCL's rules for aliasing, and of no C
/// library.
///
/// No module pass runs: some of them take a local variable for one that no barrier can change.
class Optimizer {
 public:
  /// With a null `machine`, the passes use LLVM's default costs. `generic` is the number that the module
  /// gives the generic address space.
  explicit Optimizer(llvm::TargetMachine* machine, unsigned generic = generic_space);
  ~Optimizer();

  /// Runs a pipeline in the syntax of `opt -passes`, and returns true if it changed the function. The
  /// pipeline may also name `infer-named-spaces`, which runs InferAddressSpaces on generic pointers.
  bool run(llvm::Function& function, llvm::StringRef passes);
  /// Lends LLVM's analyses to one of our own passes.
  void with_analyses(llvm::function_ref<void(llvm::FunctionAnalysisManager&)> pass);

 private:
  struct Managers;
  std::unique_ptr<Managers> managers_;
};

}  // namespace weft
