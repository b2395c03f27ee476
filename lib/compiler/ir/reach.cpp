#include "compiler/ir/reach.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/GlobalVariable.h>

namespace weft {
namespace {

void note(llvm::Value* value, Reach& reach) {
  if (const auto* function = llvm::dyn_cast<llvm::Function>(value)) {
    reach.functions.insert(function);
  } else if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(value)) {
    reach.variables.insert(variable);
  } else if (auto* constant = llvm::dyn_cast<llvm::Constant>(value)) {
    for (llvm::Value* operand : constant->operands()) note(operand, reach);
  }
}

}  // namespace

Reach find_reach(const llvm::Function& root) {
  Reach reach;
  reach.functions.insert(&root);
  for (size_t next = 0; next < reach.functions.size(); ++next) {
    for (const llvm::BasicBlock& block : *reach.functions[next]) {
      for (const llvm::Instruction& instruction : block) {
        for (llvm::Value* operand : instruction.operands()) note(operand, reach);
      }
    }
  }
  return reach;
}

}  // namespace weft
