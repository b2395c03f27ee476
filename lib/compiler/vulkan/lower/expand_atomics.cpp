#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/ir/editing.h"
#include "compiler/ir/error.h"
#include "compiler/vulkan/lower/addresses.h"
#include "compiler/vulkan/lower/passes.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

void make_plain(Instruction& access) {
  if (auto* load = dyn_cast<LoadInst>(&access)) return load->setAtomic(AtomicOrdering::NotAtomic);
  if (auto* store = dyn_cast<StoreInst>(&access)) return store->setAtomic(AtomicOrdering::NotAtomic);
  isa<AtomicRMWInst>(access) ? lowerAtomicRMWInst(cast<AtomicRMWInst>(&access))
                             : lowerAtomicCmpXchgInst(cast<AtomicCmpXchgInst>(&access));
}

bool is_native(const AtomicRMWInst& update, const Traits& traits) {
  if (update.getOperation() == AtomicRMWInst::FAdd) {
    return traits.float_atomics && update.getType()->isFloatTy() &&
           (traits.explicit_layout || update.getPointerAddressSpace() != local_space);
  }
  return update.getType()->isIntegerTy() && update.getOperation() <= AtomicRMWInst::UMin &&
         update.getOperation() != AtomicRMWInst::Nand;
}

void retry_until_swapped(AtomicRMWInst& update, Type* integer) {
  IRBuilder<> builder(&update);
  Value* address = update.getPointerOperand();
  LoadInst* first = builder.CreateAlignedLoad(integer, address, update.getAlign());
  first->setAtomic(AtomicOrdering::Monotonic);
  BasicBlock* after = open_gap_before(builder, update);
  BasicBlock* loop = add_block(builder, "retry");
  builder.CreateBr(loop);
  builder.SetInsertPoint(loop);
  PHINode* seen = builder.CreatePHI(integer, 2);
  Value* old = builder.CreateBitOrPointerCast(seen, update.getType());
  Value* wanted = buildAtomicRMWValue(update.getOperation(), builder, old, update.getValOperand());
  Value* swap =
      builder.CreateAtomicCmpXchg(address, seen, builder.CreateBitOrPointerCast(wanted, integer),
                                  update.getAlign(), update.getOrdering(), AtomicOrdering::Monotonic);
  seen->addIncoming(first, first->getParent());
  seen->addIncoming(builder.CreateExtractValue(swap, 0), loop);
  builder.CreateCondBr(builder.CreateExtractValue(swap, 1), after, loop);
  replace(update, old);
}

}  // namespace

void expand_atomics(Function& entry, const Traits& traits) {
  for (Instruction* access : find_all<Instruction>(entry)) {
    const Use* address = address_operand(*access);
    if (!address || !access->isAtomic()) continue;
    if (address->get()->getType()->getPointerAddressSpace() == private_space) {
      make_plain(*access);
      continue;
    }
    const uint64_t bits = entry.getDataLayout().getTypeSizeInBits(accessed_type(*access));
    if (bits == 64 && !traits.long_atomics)
      throw ProgramError("the kernel needs cl_khr_int64_base_atomics, which the device lacks");
    if (bits != 32 && bits != 64)
      throw ProgramError("Vulkan has no atomic operations on " + std::to_string(bits) + " bits");
    if (auto* update = dyn_cast<AtomicRMWInst>(access); update && !is_native(*update, traits))
      retry_until_swapped(*update, IntegerType::get(entry.getContext(), bits));
  }
}

}  // namespace weft::vulkan
