#include <llvm/IR/ReplaceConstant.h>

#include "compiler/ir/error.h"
#include "compiler/ir/kernel_alias.h"
#include "compiler/ir/primitives.h"
#include "compiler/item/passes.h"
#include "compiler/program/local_variables.h"

namespace weft {

using namespace llvm;

void place_local_variables(Function& item, uint64_t alignment) {
  for (const auto& [variable, offset] : lay_out_local_variables(item).offsets) {
    if (variable->getAlign().valueOrOne() > alignment)
      throw ProgramError("a local variable can be aligned to at most " + std::to_string(alignment) +
                         " bytes");
    convertUsersOfConstantsToInstructions(variable);
    IRBuilder<> builder(&*item.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Value* memory = emit_query(builder, Primitive::local_memory);
    variable->replaceAllUsesWith(
        builder.CreateConstGEP1_64(builder.getInt8Ty(), memory, offset, variable->getName()));
    variable->eraseFromParent();
  }
  for (const Argument& parameter : item.args())
    if (parameter.getType() == PointerType::get(item.getContext(), local_space))
      item.removeParamAttr(parameter.getArgNo(), disjoint_attribute);
}

}  // namespace weft
