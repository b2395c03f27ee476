#include "compiler/ir/editing.h"
#include "compiler/ir/kernel_alias.h"
#include "compiler/ir/primitives.h"
#include "compiler/item/passes.h"
#include "compiler/program/opaque_types.h"

namespace weft {

using namespace llvm;

namespace {

Type* plain_type(Type* type) {
  if (is_sampler_type(type)) return Type::getInt32Ty(type->getContext());
  return type->isTargetExtTy() ? PointerType::get(type->getContext(), global_space) : type;
}

void describe_parameter(Argument& parameter, const Argument& original, const Specialization& specialization) {
  parameter.setName(original.getName());
  AttrBuilder attributes(parameter.getContext());
  if (original.hasByValAttr()) {
    // All work-items share one copy of the struct. Inlining adds a private copy, which is optimised away
    // unless the kernel writes to it.
    attributes.addAttribute(Attribute::NoAlias).addAttribute(Attribute::ReadOnly);
    attributes.addAlignmentAttr(original.getParamAlign());
    attributes.addDereferenceableAttr(
        original.getPassPointeeByValueCopySize(original.getParent()->getDataLayout()));
  } else if (parameter.getType()->isPointerTy()) {
    const bool is_descriptor = is_image_type(original.getType());
    if (is_descriptor) attributes.addAttribute(Attribute::NoAlias).addAttribute(Attribute::ReadOnly);
    if (parameter.getType()->getPointerAddressSpace() == local_space ||
        is_contained(specialization.disjoint_arguments, parameter.getArgNo()))
      attributes.addAttribute(disjoint_attribute);
    if (specialization.aligned_pointers) attributes.addAlignmentAttr(pointer_alignment);
  }
  parameter.addAttrs(attributes);
}

Value* pass_argument(IRBuilderBase& builder, Argument& parameter, Type* type,
                     const Specialization& specialization) {
  std::optional<uint64_t> known;
  for (const KnownArgument& argument : specialization.known_arguments)
    if (argument.index == parameter.getArgNo()) known = argument.bits;
  if (is_image_type(type)) return emit_image(builder, type, &parameter, known);
  Value* value = &parameter;
  if (auto* integer = dyn_cast<IntegerType>(parameter.getType()); integer && known)
    value = ConstantInt::get(integer, *known & integer->getBitMask());
  if (is_sampler_type(type)) return emit_sampler(builder, type, value);
  return type->isTargetExtTy() ? emit_opaque(builder, type, value) : value;
}

}  // namespace

Function& isolate_kernel(Function& kernel, const Specialization& specialization) {
  SmallVector<Type*> types;
  for (const Argument& argument : kernel.args()) types.push_back(plain_type(argument.getType()));
  LLVMContext& context = kernel.getContext();
  // The prefix keeps the name from colliding with a run-time helper such as memcpy.
  Function* item =
      Function::Create(FunctionType::get(Type::getVoidTy(context), types, false),
                       GlobalValue::ExternalLinkage, "weft." + kernel.getName(), kernel.getParent());
  item->setDoesNotThrow();

  IRBuilder<> builder(BasicBlock::Create(context, "entry", item));
  SmallVector<Value*> arguments;
  for (auto [parameter, original] : zip(item->args(), kernel.args())) {
    describe_parameter(parameter, original, specialization);
    arguments.push_back(pass_argument(builder, parameter, original.getType(), specialization));
  }
  CallInst* call = builder.CreateCall(&kernel, arguments);
  kernel.setCallingConv(call->getCallingConv());  // A spir_kernel function cannot be called.
  call->setAttributes(kernel.getAttributes().removeFnAttributes(context));
  builder.CreateRetVoid();

  keep_only(*item);
  // `cold` marks the library's RARE functions, so remove it from the program's own.
  for (Function& function : *item->getParent()) function.removeFnAttr(Attribute::Cold);
  return *item;
}

}  // namespace weft
