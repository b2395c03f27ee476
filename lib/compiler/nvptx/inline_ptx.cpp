#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>

#include "compiler/ir/editing.h"
#include "compiler/ir/read_only_arguments.h"
#include "compiler/nvptx/passes.h"

namespace weft {

using namespace llvm;

namespace {

/// Removes the "r" that the front end added to PTX's other classes of register.
std::string without_placeholders(StringRef constraints) {
  SmallVector<StringRef> all;
  for (StringRef one : split(constraints, ',')) {
    if (one.starts_with("=") && one.ltrim("=&").size() == 2) one.consume_back("r");
    all.push_back(one);
  }
  return join(all, ",");
}

/// Returns the types of the call's operands, with an integer for each pointer that goes in a register.
SmallVector<Type*> operand_types(const CallInst& call, const InlineAsm& assembly) {
  SmallVector<Type*> types(call.getFunctionType()->params());
  unsigned index = 0;
  for (const InlineAsm::ConstraintInfo& constraint : assembly.ParseConstraints()) {
    if (!constraint.hasArg()) continue;
    Type*& type = types[index++];
    const StringRef code = constraint.Codes.front();
    if (type->isPointerTy() && (code == "l" || code == "r"))
      type = Type::getIntNTy(call.getContext(), code == "l" ? 64 : 32);
  }
  return types;
}

}  // namespace

void adapt_inline_ptx(Function& function) {
  for (CallInst* call : find_all<CallInst>(function)) {
    const auto* given = dyn_cast<InlineAsm>(call->getCalledOperand());
    if (!given) continue;
    const SmallVector<Type*> types = operand_types(*call, *given);
    IRBuilder<> builder(call);
    for (auto [operand, type] : zip(call->args(), types))
      operand.set(builder.CreateBitOrPointerCast(operand, type));
    auto* type = FunctionType::get(call->getType(), types, false);
    call->setCalledFunction(
        type, InlineAsm::get(type, given->getAsmString(), without_placeholders(given->getConstraintString()),
                             given->hasSideEffects()));
    mark(*call, program_assembly);
  }
}

}  // namespace weft
