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

Value* read_argument(IRBuilderBase& builder, Value* block, const KernelArgument& argument, Type* type,
                     Value* local_memory) {
  if (argument.kind == ArgumentKind::local_pointer)
    return builder.CreatePtrAdd(local_memory, read(builder, block, argument.offset, builder.getInt32Ty()));
  // A struct argument is passed as its address in the argument block.
  if (argument.kind == ArgumentKind::value && type->isPointerTy())
    return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), block, argument.offset);
  return read(builder, block, argument.offset, type);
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
        read_argument(builder, inputs.arguments, argument, parameter.getType(), inputs.local_memory));
  }
  for (CallInst* call : find_all<CallInst>(entry)) {
    if (primitive_of(call) == Primitive::none) continue;
    builder.SetInsertPoint(call);
    replace(*call, read(builder, inputs.record, record_offset(*call), call->getType()));
  }
  keep_only(entry);
}

}  // namespace weft
