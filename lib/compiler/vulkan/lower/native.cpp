#include "compiler/vulkan/lower/native.h"

#include "compiler/builtins/library.h"
#include "compiler/simt/emit.h"
#include "protocol/vulkan_shader.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

constexpr StringLiteral native_prefix = "vulkan.";

/// There is one variadic function for each type of result. Its first two arguments are the kind and the
/// number.
CallInst* call_native(IRBuilderBase& builder, const Native& operation, Type* result, StringRef group = "") {
  std::string name = (native_prefix + group).str();
  raw_string_ostream(name) << *result;
  FunctionCallee callee =
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, FunctionType::get(result, true));
  SmallVector<Value*> arguments{builder.getInt32(static_cast<uint32_t>(operation.kind)),
                                builder.getInt32(operation.number)};
  append_range(arguments, operation.operands);
  CallInst* call = builder.CreateCall(callee, arguments);
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
  return call;
}

}  // namespace

std::optional<Native> Native::of(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  if (!call || !call->getCalledOperand()->getName().starts_with(native_prefix)) return std::nullopt;
  const auto constant = [&](unsigned i) { return cast<ConstantInt>(call->getArgOperand(i))->getZExtValue(); };
  return Native{static_cast<Kind>(constant(0)), static_cast<uint32_t>(constant(1)),
                SmallVector<Value*, 4>(drop_begin(call->args(), 2))};
}

CallInst* Native::emit(IRBuilderBase& builder, Type* result) const {
  CallInst* call = call_native(builder, *this, result);
  call->setDoesNotAccessMemory();
  call->getCalledFunction()->setSpeculatable();
  return call;
}

CallInst* Native::emit_ordered(IRBuilderBase& builder, Type* result) const {
  CallInst* call = call_native(builder, *this, result, "ordered.");
  call->setConvergent();
  call->setCannotDuplicate();
  return call;
}

Value* emit_opaque_zero(IRBuilderBase& builder) {
  return Native{Native::Kind::input_word, offsetof(InputHeader, zero)}.emit(builder, builder.getInt32Ty());
}

Value* emit_glsl(IRBuilderBase& builder, GLSLstd450 function, ArrayRef<Value*> operands) {
  return emit_for_elements(builder, operands, [&](ArrayRef<Value*> scalars) {
    return Native{Native::Kind::glsl, function, to_vector<4>(scalars)}.emit(builder, scalars[0]->getType());
  });
}

Value* call_emulation(IRBuilderBase& builder, const Twine& name, Type* result, ArrayRef<Value*> operands) {
  const SmallVector<Type*> types(operands.size(), operands[0]->getType()->getScalarType());
  Function& function = declare_builtin(*builder.GetInsertBlock()->getModule(), ("__weft_" + name).str(),
                                       *FunctionType::get(result, types, false));
  return emit_for_elements(builder, operands, [&](ArrayRef<Value*> scalars) {
    CallInst* call = builder.CreateCall(&function, scalars);
    call->setCallingConv(function.getCallingConv());
    return call;
  });
}

}  // namespace weft::vulkan
