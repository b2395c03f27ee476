#include "compiler/nvptx/ptx.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>

namespace weft {

using namespace llvm;

namespace {

std::string constraint_for(const Value* operand, const Type* type) {
  if (isa_and_nonnull<ConstantInt>(operand) && !type->isIntegerTy(1)) return "n";
  if (type->isFloatingPointTy()) return type->isFloatTy() ? "f" : "d";
  return type->isIntegerTy(1) ? "b" : "r";
}

CallInst* emit(IRBuilderBase& builder, StringRef instruction, Type* result, ArrayRef<Value*> operands,
               bool ordered) {
  SmallVector<std::string> constraints;
  SmallVector<Type*> types;
  if (!result->isVoidTy()) constraints.push_back("=" + constraint_for(nullptr, result));
  for (const Value* operand : operands) {
    constraints.push_back(constraint_for(operand, operand->getType()));
    types.push_back(operand->getType());
  }
  std::string text = instruction.str();
  for (size_t i = 0; i < constraints.size(); ++i) text += (i == 0 ? " $" : ", $") + utostr(i);
  if (result->isVoidTy()) constraints.emplace_back("~{memory}");

  auto* type = FunctionType::get(result, types, false);
  CallInst* call =
      builder.CreateCall(type, InlineAsm::get(type, text + ";", join(constraints, ","), ordered), operands);
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
  return call;
}

}  // namespace

Value* emit_pure_ptx(IRBuilderBase& builder, StringRef instruction, ArrayRef<Value*> operands) {
  CallInst* call = emit(builder, instruction, operands.front()->getType(), operands, false);
  call->setDoesNotAccessMemory();
  return call;
}

Value* emit_ordered_ptx(IRBuilderBase& builder, StringRef instruction, Type* result,
                        ArrayRef<Value*> operands) {
  CallInst* call = emit(builder, instruction, result, operands, true);
  call->setConvergent();
  if (!result->isVoidTy()) call->setOnlyAccessesInaccessibleMemory();
  return call;
}

}  // namespace weft
