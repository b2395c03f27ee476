#pragma once

#include <llvm/IR/ValueHandle.h>

#include "compiler/item/by_value.h"

namespace weft {

/// Inlines callers before their callees. It can leave a function as a subroutine (ir/subroutine.h) instead,
/// if its copies would add many thousands of instructions, or if it is large and marked `noinline`.
class Inliner {
 public:
  Inliner(bool makes_subroutines, Optimizer& optimizer)
      : makes_subroutines_(makes_subroutines), optimizer_(optimizer) {}

  /// Leaves only the calls of RARE functions and of subroutines.
  void inline_into(llvm::Function& item) { inline_into(item, 0); }

 private:
  /// Describes a function as it would be with all calls inlined.
  struct Callee {
    double size = 0;
    bool has_loop = false;
    bool calls_primitive = false;
    bool is_examined = false;
    std::optional<ByValue> subroutines;
    /// The parameters that decide a branch. A call with a constant for one is inlined, since that prunes the
    /// copy.
    llvm::SmallVector<unsigned> steering;

    double size_if_unrolled() const;
  };

  /// If `function` is to become a subroutine, `sites` is the number of its calls. It then returns false
  /// rather than inline another function that is worth a subroutine.
  bool inline_into(llvm::Function& function, double sites);
  Callee& describe(llvm::Function& function);
  /// Makes the function's subroutines, if that many copies of it are worth avoiding. Returns true if they
  /// are.
  bool prepare_subroutines(llvm::Function& function, double copies);

  bool makes_subroutines_;
  Optimizer& optimizer_;
  std::map<const llvm::Function*, Callee> callees_;
};

}  // namespace weft
