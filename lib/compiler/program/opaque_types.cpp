#include "compiler/program/opaque_types.h"

#include <llvm/IR/Module.h>

#include "abi/image_descriptor.h"
#include "compiler/ir/address_spaces.h"
#include "compiler/ir/editing.h"

namespace weft {

using namespace llvm;

namespace {

constexpr StringLiteral make_image = "__weft_make_image";
constexpr StringLiteral make_sampler = "__translate_sampler_initializer";  // Clang emits it too.
constexpr StringLiteral image_descriptor = "__weft_image_descriptor";
constexpr StringLiteral image_format = "__weft_image_format";
constexpr StringLiteral sampler_flags = "__weft_sampler_flags";

bool calls(const Value* value, StringRef name) {
  const auto* call = dyn_cast<CallInst>(value);
  return call && call->getCalledOperand()->getName().starts_with(name);
}

bool has_name(const Type* type, StringRef name) {
  return type->isTargetExtTy() && type->getTargetExtName() == name;
}

Value* emit_maker(IRBuilderBase& builder, StringRef name, Type* type, ArrayRef<Value*> operands) {
  SmallVector<Type*> types;
  for (const Value* operand : operands) types.push_back(operand->getType());
  Function* maker = Function::Create(FunctionType::get(type, types, false), GlobalValue::ExternalLinkage,
                                     name, builder.GetInsertBlock()->getModule());
  return builder.CreateCall(maker, operands);
}

Value* load_format(IRBuilderBase& builder, Value* descriptor) {
  Value* address =
      builder.CreateConstGEP1_32(builder.getInt8Ty(), descriptor, offsetof(ImageDescriptor, format));
  return builder.CreateLoad(builder.getInt32Ty(), address);
}

Type* without_opaque(Type* type) {
  if (type->isTargetExtTy()) return PointerType::get(type->getContext(), global_space);
  if (type->isArrayTy())
    return ArrayType::get(without_opaque(type->getArrayElementType()), type->getArrayNumElements());
  // A block's captured variables form a struct, which may contain opaque types.
  auto* structure = dyn_cast<StructType>(type);
  if (!structure) return type;
  const auto members = to_vector(map_range(structure->elements(), without_opaque));
  return equal(members, structure->elements())
             ? type
             : StructType::get(type->getContext(), members, structure->isPacked());
}

void retype(Instruction& instruction) {
  instruction.mutateType(without_opaque(instruction.getType()));
  if (auto* variable = dyn_cast<AllocaInst>(&instruction))
    variable->setAllocatedType(without_opaque(variable->getAllocatedType()));
  if (auto* address = dyn_cast<GetElementPtrInst>(&instruction)) {
    address->setSourceElementType(without_opaque(address->getSourceElementType()));
    address->setResultElementType(without_opaque(address->getResultElementType()));
  }
  for (Use& operand : instruction.operands()) {
    Type* type = without_opaque(operand->getType());
    if (isa<Constant>(operand) && type != operand->getType()) operand = Constant::getNullValue(type);
  }
}

/// After lowering, an image is its descriptor's address, and a sampler is its flags cast to a pointer.
Value* lower_call(CallInst& call) {
  IRBuilder<> builder(&call);
  if (calls(&call, make_image) || calls(&call, image_descriptor) || calls(&call, recast_prefix))
    return call.getArgOperand(0);
  if (calls(&call, image_format)) return load_format(builder, call.getArgOperand(0));
  if (calls(&call, make_sampler)) return builder.CreateIntToPtr(call.getArgOperand(0), call.getType());
  if (calls(&call, sampler_flags)) return builder.CreatePtrToInt(call.getArgOperand(0), call.getType());
  return nullptr;
}

}  // namespace

void compare_opaque_values_as_addresses(Module& module) {
  for (Function& function : module) {
    for (ICmpInst* comparison : find_all<ICmpInst>(function)) {
      IRBuilder<> builder(comparison);
      for (Use& operand : comparison->operands()) {
        Type* type = operand->getType();
        if (!type->isTargetExtTy()) continue;
        const std::string name = (recast_prefix + type->getTargetExtName()).str();
        operand =
            builder.CreateCall(module.getOrInsertFunction(name, without_opaque(type), type), operand.get());
      }
    }
  }
}

bool is_image_type(const Type* type) { return has_name(type, "spirv.Image"); }
bool is_sampler_type(const Type* type) { return has_name(type, "spirv.Sampler"); }

Value* emit_image(IRBuilderBase& builder, Type* type, Value* descriptor, std::optional<uint32_t> format) {
  return emit_maker(builder, make_image, type,
                    {descriptor, format ? builder.getInt32(*format) : load_format(builder, descriptor)});
}

Value* emit_sampler(IRBuilderBase& builder, Type* type, Value* flags) {
  return emit_maker(builder, make_sampler, type, flags);
}

Value* emit_opaque(IRBuilderBase& builder, Type* type, Value* address) {
  return emit_maker(builder, recast_prefix, type, address);
}

Value* fold_opaque_query(const CallInst& call) {
  const auto* maker = call.arg_size() == 1 ? dyn_cast<CallInst>(call.getArgOperand(0)) : nullptr;
  if (!maker || !(calls(maker, make_image) || calls(maker, make_sampler))) return nullptr;
  if (calls(&call, image_descriptor) || calls(&call, sampler_flags)) return maker->getArgOperand(0);
  return calls(&call, image_format) ? maker->getArgOperand(1) : nullptr;
}

void lower_opaque_types(Function& item) {
  for (Instruction& instruction : instructions(item)) retype(instruction);
  for (CallInst* call : find_all<CallInst>(item))
    if (Value* lowered = lower_call(*call)) replace(*call, lowered);
}

}  // namespace weft
