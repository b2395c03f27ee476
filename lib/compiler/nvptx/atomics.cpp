#include "compiler/ir/address_spaces.h"
#include "compiler/ir/editing.h"
#include "compiler/nvptx/passes.h"
#include "compiler/nvptx/ptx.h"

namespace weft {

using namespace llvm;

namespace {

/// The first architecture whose memory model has scopes and orderings.
constexpr unsigned volta = 70;

class AtomicLowering {
 public:
  AtomicLowering(LLVMContext& context, unsigned architecture)
      : has_scopes_(architecture >= volta),
        scope_(has_scopes_ ? context.getOrInsertSyncScopeID("device") : SyncScope::System) {}

  void lower(Instruction& instruction) const {
    if (auto* fence = dyn_cast<FenceInst>(&instruction)) {
      // flatten_sync_scopes gave the single-thread scope to fences that concern only the work-group.
      emit_fence(*fence, fence->getOrdering(), fence->getSyncScopeID() == SyncScope::SingleThread);
      fence->eraseFromParent();
    } else if (auto* load = dyn_cast<LoadInst>(&instruction)) {
      make_volatile(*load);
    } else if (auto* store = dyn_cast<StoreInst>(&instruction)) {
      make_volatile(*store);
    } else if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
      surround(*update, update->getOrdering());
      update->setOrdering(AtomicOrdering::Monotonic);
      update->setSyncScopeID(scope_);
    } else if (auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
      surround(*swap, swap->getMergedOrdering());
      swap->setSuccessOrdering(AtomicOrdering::Monotonic);
      swap->setFailureOrdering(AtomicOrdering::Monotonic);
      swap->setSyncScopeID(scope_);
    }
  }

 private:
  void emit_fence(Instruction& before, AtomicOrdering order, bool within_group) const {
    IRBuilder<> builder(&before);
    std::string text = within_group ? "membar.cta" : "membar.gl";
    if (has_scopes_ && order != AtomicOrdering::SequentiallyConsistent)
      text = within_group ? "fence.acq_rel.cta" : "fence.acq_rel.gpu";
    emit_ordered_ptx(builder, text, builder.getVoidTy());
  }

  template <class Access>
  void surround(Access& access, AtomicOrdering order) const {
    const bool within_group = access.getPointerAddressSpace() == local_space;
    if (isReleaseOrStronger(order)) emit_fence(access, order, within_group);
    if (isAcquireOrStronger(order) && !isa<StoreInst>(access))
      emit_fence(*access.getNextNode(), AtomicOrdering::Acquire, within_group);
  }

  /// PTX treats a volatile access as a relaxed atomic one.
  template <class Access>
  void make_volatile(Access& access) const {
    surround(access, access.getOrdering());
    access.setAtomic(AtomicOrdering::NotAtomic);
    access.setVolatile(true);
  }

  bool has_scopes_;
  SyncScope::ID scope_;
};

}  // namespace

void lower_nvptx_atomics(Function& item, unsigned architecture) {
  const AtomicLowering lowering(item.getContext(), architecture);
  for (Instruction* instruction : find_all<Instruction>(item))
    if (instruction->isAtomic()) lowering.lower(*instruction);
}

}  // namespace weft
