#include "compiler/ir/memory_scopes.h"

#include <llvm/ADT/TypeSwitch.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace weft {

using namespace llvm;

namespace {

bool stays_within_work_group(const FenceInst& fence) {
  if ((fence_flags(fence) & ~local_fence_flag) == 0) return true;
  return std::ranges::any_of(
      std::array{MemoryScope::work_item, MemoryScope::sub_group, MemoryScope::work_group},
      [&](MemoryScope scope) { return fence.getSyncScopeID() == sync_scope(fence.getContext(), scope); });
}

}  // namespace

uint32_t fence_flags(const FenceInst& fence) {
  const MDNode* flags = fence.getMetadata(fence_flags_metadata);
  return flags ? mdconst::extract<ConstantInt>(flags->getOperand(0))->getZExtValue() : all_fence_flags;
}

SyncScope::ID sync_scope(LLVMContext& context, MemoryScope scope) {
  switch (scope) {
    case MemoryScope::work_item: return SyncScope::SingleThread;
    case MemoryScope::sub_group: return context.getOrInsertSyncScopeID("subgroup");
    case MemoryScope::work_group: return context.getOrInsertSyncScopeID("workgroup");
    case MemoryScope::device: return context.getOrInsertSyncScopeID("device");
    case MemoryScope::all_devices: break;
  }
  return SyncScope::System;
}

void set_sync_scope(Instruction& atomic, SyncScope::ID scope) {
  TypeSwitch<Instruction*>(&atomic).Case<LoadInst, StoreInst, FenceInst, AtomicRMWInst, AtomicCmpXchgInst>(
      [&](auto* access) { access->setSyncScopeID(scope); });
}

void flatten_sync_scopes(Function& item) {
  for (Instruction& instruction : instructions(item)) {
    if (!instruction.isAtomic()) continue;
    const auto* fence = dyn_cast<FenceInst>(&instruction);
    set_sync_scope(instruction,
                   fence && stays_within_work_group(*fence) ? SyncScope::SingleThread : SyncScope::System);
  }
}

}  // namespace weft
