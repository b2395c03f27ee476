#include "abi/launch_record.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"
#include "compiler/item/passes.h"
#include "compiler/nvptx/passes.h"
#include "target/nvptx.h"

namespace weft {

using namespace llvm;

namespace {

/// See __weft_group_scratch in kernel/include/primitives.h.
constexpr uint64_t warp_scratch_bytes = uint64_t{8} * (nvptx::work_group_size / nvptx::warp_size);
/// Shared memory starts at address 0 on most GPUs, so a `local` variable could equal null. A static variable
/// of this size takes that address. Dynamic shared memory follows it directly, whatever alignment it asks
/// for.
constexpr uint64_t null_guard_bytes = memory_alignment;
static_assert(warp_scratch_bytes % memory_alignment == 0 &&
              null_guard_bytes + warp_scratch_bytes <= nvptx::reserved_local_bytes);

/// Adds a variable in shared memory. A size of zero declares the dynamic shared memory.
GlobalVariable* add_shared_variable(Module& module, uint64_t bytes, StringRef name) {
  Type* type = ArrayType::get(Type::getInt8Ty(module.getContext()), bytes);
  auto* variable = new GlobalVariable(
      module, type, false, bytes == 0 ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage,
      bytes == 0 ? nullptr : UndefValue::get(type), name, nullptr, GlobalValue::NotThreadLocal, local_space);
  variable->setAlignment(Align(memory_alignment));
  return variable;
}

bool can_tell_null(Function& item) {
  Constant* null = ConstantPointerNull::get(PointerType::get(item.getContext(), local_space));
  return any_of(instructions(item), [&](const Instruction& instruction) {
    return is_contained(instruction.operand_values(), null) ||
           (isa<PtrToIntInst>(instruction) && instruction.getOperand(0)->getType() == null->getType());
  });
}

}  // namespace

GlobalVariable& place_in_shared_memory(Function& item) {
  Module& module = *item.getParent();
  place_local_variables(item, memory_alignment);
  const SmallVector<CallInst*> collectives = calls_to(item, Primitive::group_scratch);
  if (!collectives.empty() || can_tell_null(item)) {
    GlobalVariable* own = add_shared_variable(
        module, null_guard_bytes + (collectives.empty() ? 0 : warp_scratch_bytes), "weft_reserved");
    IRBuilder<> builder(&*item.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder.CreateStore(builder.getInt8(0), own, /*isVolatile=*/true);  // Keeps the variable alive.
    for (CallInst* call : collectives)
      replace(*call, builder.CreateConstGEP1_64(builder.getInt8Ty(), own, null_guard_bytes));
  }
  GlobalVariable* memory = add_shared_variable(module, 0, "weft_local_memory");
  for (CallInst* call : calls_to(item, Primitive::local_memory)) replace(*call, memory);
  return *memory;
}

}  // namespace weft
