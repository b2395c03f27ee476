#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"
#include "compiler/simt/passes.h"

namespace weft {

using namespace llvm;

namespace {

Value* read(IRBuilderBase& builder, Value* block, uint64_t offset, Type* type) {
  return builder.CreateAlignedLoad(type,
                                   builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), block, offset),
                                   commonAlignment(launch_block_alignment, offset));
}

Value* read_argument(IRBuilderBase& builder, Value* block, const KernelArgument& argument,
                     const Argument& parameter, Value* local_memory) {
  Type* type = parameter.getType();
  if (argument.kind == ArgumentKind::local_pointer)
    return builder.CreatePtrAdd(local_memory, read(builder, block, argument.offset, builder.getInt32Ty()));
  if (argument.kind != ArgumentKind::value || !type->isPointerTy())
    return read(builder, block, argument.offset, type);
  // A struct argument is passed as its address in the argument block, or in a private copy.
  Value* address = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), block, argument.offset);
  if (address->getType() == type) return address;
  const Align alignment = parameter.getParamAlign().valueOrOne();
  Value* copy =
      allocate_bytes(*builder.GetInsertBlock()->getParent(), argument.size, alignment, argument.name);
  builder.CreateMemCpy(copy, alignment, address, commonAlignment(launch_block_alignment, argument.offset),
                       argument.size);
  return copy;
}

}  // namespace

void move_into_entry(Function& item, Function& entry, const KernelSignature& signature,
                     const LaunchInputs& inputs) {
  entry.addFnAttrs(AttrBuilder(item.getContext(), item.getAttributes().getFnAttrs()));
  entry.splice(entry.end(), &item);
  IRBuilder<> builder(&*entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (auto [parameter, argument] : zip(item.args(), signature.arguments)) {
    if (parameter.use_empty()) continue;
    parameter.replaceAllUsesWith(
        read_argument(builder, inputs.arguments, argument, parameter, inputs.local_memory));
  }
  for (CallInst* call : find_all<CallInst>(entry)) {
    if (primitive_of(call) == Primitive::none) continue;
    builder.SetInsertPoint(call);
    replace(*call, read(builder, inputs.record, record_offset(*call), call->getType()));
  }
  keep_only(entry);
}

}  // namespace weft
