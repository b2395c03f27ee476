// Run-time checks for out-of-bounds accesses, and for barriers that only some work-items reach. A work-item
// that fails a check ends there. The first to fail records the fault in the launch's CheckRecord.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "protocol/native_code.h"
#include "protocol/signature.h"

namespace weft {

/// The basic block to which every failed check branches. It records the fault and returns.
class FaultExit {
 public:
  /// The fields of a CheckRecord that describe an access, as 64-bit values.
  struct Access {
    llvm::Value* object;
    llvm::Value* object_bytes;
    llvm::Value* offset;
    llvm::Value* bytes;
  };

  FaultExit(llvm::Function& item, std::vector<Remark>& sites);

  /// Inserts a branch to the exit before `place`, taken if `condition` is true. `what` is the predicate of
  /// the report's sentence, whose subject is the work-item: "reads", for example.
  void take_if(llvm::Value* condition, llvm::Instruction& place, std::string what,
               std::optional<Access> access = std::nullopt);

 private:
  std::vector<Remark>& sites_;
  llvm::BasicBlock* block_;
};

/// Checks each access against the argument or variable that its pointer was derived from. A pointer that was
/// read from memory or made from an integer has no known bounds.
class BoundsChecks {
 public:
  explicit BoundsChecks(std::vector<std::string>& object_names) : names_(object_names) {}

  /// Marks the program's variables and records their names. Must run before any lowering or optimisation,
  /// which could merge variables, or delete an access that is certainly out of bounds.
  void mark_variables(llvm::Module& module);

  /// Inserts the checks. Needs every call inlined, and the queries not yet specialised.
  void add(llvm::Function& item, const KernelSignature& signature, FaultExit& exit);

 private:
  std::vector<std::string>& names_;
};

/// Checks at each barrier that the whole work-group has arrived at that same barrier.
///
///     barrier   =>   group's sum += n; own sum += n; barrier;
///                    check(group's sum == own sum * group size); barrier
///
/// `n` is the barrier's number. Needs every call inlined, and the queries not yet specialised.
void check_barriers(llvm::Function& item, FaultExit& exit);

}  // namespace weft
