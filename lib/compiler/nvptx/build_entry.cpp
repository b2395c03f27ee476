#include <llvm/ADT/StringExtras.h>

#include "abi/launch_record.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"
#include "compiler/nvptx/passes.h"

namespace weft {

using namespace llvm;

namespace {

/// The most that describe_kernel gives a slot, and that any of the GPU's loads needs.
constexpr Align block_alignment = Align::Constant<16>();

/// PTX has only ASCII names.
std::string entry_name(const KernelSignature& signature) {
  std::string name = "weft_" + signature.name;
  std::ranges::replace_if(name, [](char letter) { return !isAlnum(letter); }, '_');
  return name + "_kernel";
}

Function* declare_entry(Function& item, const KernelSignature& signature) {
  LLVMContext& context = item.getContext();
  SmallVector<uint64_t> sizes{sizeof(LaunchRecord)};
  if (signature.argument_block_bytes != 0) sizes.push_back(signature.argument_block_bytes);
  const SmallVector<Type*> types(sizes.size(), PointerType::get(context, gpu_generic_space));
  Function* entry = Function::Create(FunctionType::get(Type::getVoidTy(context), types, false),
                                     GlobalValue::ExternalLinkage, entry_name(signature), item.getParent());
  entry->addFnAttrs(AttrBuilder(context, item.getAttributes().getFnAttrs()));
  for (auto [parameter, size] : zip(entry->args(), sizes)) {
    parameter.addAttr(Attribute::getWithByValType(context, ArrayType::get(Type::getInt8Ty(context), size)));
    parameter.addAttr(Attribute::getWithAlignment(context, block_alignment));
  }
  entry->splice(entry->end(), &item);
  return entry;
}

Value* read(IRBuilderBase& builder, Value* block, uint64_t offset, Type* type) {
  return builder.CreateAlignedLoad(type,
                                   builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), block, offset),
                                   commonAlignment(block_alignment, offset));
}

Value* read_argument(IRBuilderBase& builder, Value* block, const KernelArgument& argument, Type* type,
                     Value* shared_memory) {
  if (argument.kind == ArgumentKind::local_pointer)
    return builder.CreatePtrAdd(shared_memory, read(builder, block, argument.offset, builder.getInt32Ty()));
  // A struct is read where it lies.
  if (argument.kind == ArgumentKind::value && type->isPointerTy())
    return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), block, argument.offset);
  return read(builder, block, argument.offset, type);
}

}  // namespace

Function& build_gpu_entry(Function& item, const KernelSignature& signature, GlobalVariable& shared_memory) {
  Function& entry = *declare_entry(item, signature);
  IRBuilder<> builder(&*entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (auto [parameter, argument] : zip(item.args(), signature.arguments)) {
    if (parameter.use_empty()) continue;
    parameter.replaceAllUsesWith(
        read_argument(builder, entry.getArg(1), argument, parameter.getType(), &shared_memory));
  }
  for (CallInst* call : find_all<CallInst>(entry)) {
    if (primitive_of(call) == Primitive::none) continue;
    builder.SetInsertPoint(call);
    replace(*call, read(builder, entry.getArg(0), record_offset(*call), call->getType()));
  }
  keep_only(entry);
  return entry;
}

}  // namespace weft
