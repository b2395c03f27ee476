#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

namespace weft {

/// Lets a debugger show the variables of the work-item that is running.
///
/// Each work-item has its variables somewhere in scratch memory, and a barrier changes work-items. So each
/// variable gets a place on the stack for its present address, which is set at the start and again after each
/// barrier. The steps come in this order.
class DebugVariables {
 public:
  /// Keeps each variable in memory, and gives the work-item's function debug information of its own. Needs
  /// the kernel isolated, and no call inlined.
  void pin(llvm::Function& item);
  /// Says where the variables are wherever a work-item starts or goes on. They are not shown if the kernel
  /// will run in gangs. Needs every call inlined.
  void announce(llvm::Function& item, bool is_scalar);
  /// Adds the places on the stack. Needs the entry function.
  void describe(llvm::Function& entry) const;

 private:
  struct Variable {
    llvm::DILocalVariable* source;
    const llvm::DILocation* place;  ///< A function's variable is another one wherever that is inlined.
  };

  void add_marker(llvm::Value& address, Variable variable, llvm::Instruction& before);
  void pin_local_variables(llvm::Module& module);

  std::vector<Variable> variables_;
};

}  // namespace weft
