#include "compiler/item/lowering.h"

#include <llvm/IR/Module.h>

#include "compiler/ir/error.h"

namespace weft {

llvm::Function& lower_for_kernel(llvm::Module& module, const std::string& name) {
  lower_printf(module);
  lower_maths_intrinsics(module);
  lower_program_variables(module);
  llvm::Function* kernel = module.getFunction(name);
  if (kernel == nullptr || kernel->isDeclaration())
    throw ProgramError("the program has no kernel '" + name + "'");
  return *kernel;
}

}  // namespace weft
