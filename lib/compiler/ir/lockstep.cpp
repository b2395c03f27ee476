#include "compiler/ir/lockstep.h"

#include <llvm/IR/CFG.h>

#include "compiler/ir/address_spaces.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/memory_scopes.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

using Test = function_ref<bool(const Instruction&)>;

bool is_volatile_load(const Instruction& access) {
  return isa<LoadInst>(access) && is_volatile_local_access(access);
}
bool is_volatile_store(const Instruction& access) {
  return isa<StoreInst>(access) && is_volatile_local_access(access);
}

bool is_barrier(const Instruction& call) {
  return is_contained({Primitive::barrier, Primitive::sub_group_barrier}, primitive_of(&call));
}

/// True if a path without a barrier leads from an instruction of the first kind to one of the second.
bool leads_to(Function& item, Test from, Test to) {
  SmallVector<const Instruction*> work;
  for (const Instruction& instruction : instructions(item))
    if (from(instruction)) work.push_back(instruction.getNextNode());
  SmallPtrSet<const Instruction*, 32> seen;
  while (!work.empty()) {
    const Instruction* next = work.pop_back_val();
    if (!seen.insert(next).second || is_barrier(*next)) continue;
    if (to(*next)) return true;
    if (!next->isTerminator()) work.push_back(next->getNextNode());
    for (unsigned i = 0; next->isTerminator() && i < next->getNumSuccessors(); ++i)
      work.push_back(&next->getSuccessor(i)->front());
  }
  return false;
}

}  // namespace

bool may_access_local(const Instruction& access) {
  // A generic pointer that is left after inference may point to local memory.
  return isa<LoadInst, StoreInst>(access) && !access.isAtomic() &&
         is_contained({local_space, generic_space},
                      getLoadStorePointerOperand(&access)->getType()->getPointerAddressSpace());
}

bool is_volatile_local_access(const Instruction& access) {
  return access.isVolatile() && may_access_local(access);
}

bool is_local_fence(const Instruction& fence) {
  return isa<FenceInst>(fence) && (fence_flags(cast<FenceInst>(fence)) & local_fence_flag) != 0;
}

bool relies_on_lockstep(Function& item) {
  return leads_to(item, is_volatile_store, is_volatile_load) ||
         leads_to(item, is_volatile_load, is_volatile_store) ||
         (leads_to(item, is_local_fence, may_access_local) &&
          leads_to(item, may_access_local, is_local_fence));
}

}  // namespace weft
