// Checks for accesses that are out of bounds, and for barriers that only some work-items reach. A work-item
// that fails one writes that to the launch's CheckRecord, unless another came first, and ends.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "protocol/native_code.h"
#include "protocol/signature.h"

namespace weft {

/// The way out of a work-item's function for all checks that fail.
class FaultExit {
 public:
  /// What a CheckRecord says of an access, as 64-bit values.
  struct Access {
    llvm::Value* object;
    llvm::Value* object_bytes;
    llvm::Value* offset;
    llvm::Value* bytes;
  };

  FaultExit(llvm::Function& item, std::vector<Remark>& sites);

  /// Takes the exit just before `place` if a condition holds. `what` follows the work-item in the report.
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

  /// Notes the program's variables and their names. Must come before any lowering or optimisation, which
  /// would merge them, or drop an access that is certain to be wrong.
  void mark_variables(llvm::Module& module);

  /// Needs every call inlined, and the queries not yet specialised.
  void add(llvm::Function& item, const KernelSignature& signature, FaultExit& exit);

 private:
  std::vector<std::string>& names_;
};

/// Makes each work-item that passes a barrier make sure that its whole group has come to that very barrier.
///
///     barrier   =>   group's sum += n; own sum += n; barrier; check(group's sum == own sum * group size);
///     barrier
///
/// Here `n` numbers the barrier. Needs the same as BoundsChecks::add.
void check_barriers(llvm::Function& item, FaultExit& exit);

}  // namespace weft
