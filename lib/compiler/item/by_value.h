// Turns a call that passes pointers to small objects into a call of a subroutine (ir/subroutine.h).
#pragma once

#include <llvm/IR/Instructions.h>

#include <map>

#include "compiler/ir/optimizer.h"
#include "compiler/item/footprint.h"

namespace weft {

/// The subroutines that stand for one function. Each takes the objects behind the function's pointers by
/// value, and returns those that it writes, so that the caller can keep them in registers:
///
///     multiply(&a, &a, &b)   =>   a = multiply.by_value(a, b)
///
/// There is one for each way in which the pointers coincide.
class ByValue {
 public:
  /// `body` is an optimised copy of the function, and `footprints` are its own.
  ByValue(llvm::Function& body, std::vector<Footprint> footprints)
      : body_(&body), footprints_(std::move(footprints)) {}

  /// Replaces the call, and returns true, if each footprint lies within a known alloca or constant, and those
  /// that overlap start at the same address.
  bool replace_call(llvm::CallInst& call, Optimizer& optimizer);

 private:
  /// For each parameter, the first one that points to the same place.
  using Leaders = std::vector<unsigned>;

  std::optional<Leaders> find_leaders(const llvm::CallInst& call) const;
  /// Returns the footprints, with each added to its leader's and then emptied.
  std::vector<Footprint> merge(const Leaders& leaders) const;
  llvm::Function* define(const Leaders& leaders, Optimizer& optimizer) const;

  llvm::Function* body_;
  std::vector<Footprint> footprints_;
  std::map<Leaders, llvm::Function*> subroutines_;
};

}  // namespace weft
