#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

namespace weft {

/// Lets a debugger show the variables of the work-item that is running.
///
/// Each work-item has its own variables in scratch memory, and the running work-item changes at every
/// barrier. So each variable gets a stack slot that holds its current address, and which is set at the start
/// and after each barrier. Call the three functions in order.
class DebugVariables {
 public:
  /// Keeps each variable in memory, and gives the work-item's function debug information of its own. Needs
  /// the kernel isolated, and no call inlined.
  void pin(llvm::Function& item);
  /// Marks each variable's address wherever a work-item starts or resumes. Unless `is_scalar`, the variables
  /// are dropped instead. Needs every call inlined.
  void mark_addresses(llvm::Function& item, bool is_scalar);
  /// Creates the stack slots and their debug information. Needs the result of build_entry.
  void describe(llvm::Function& entry) const;

 private:
  struct Variable {
    llvm::DILocalVariable* source;
    const llvm::DILocation* place;  ///< Distinguishes the inlined copies of a variable.
  };

  void add_marker(llvm::Value& address, Variable variable, llvm::Instruction& before);
  void pin_local_variables(llvm::Module& module);

  std::vector<Variable> variables_;
};

}  // namespace weft
