#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/cpu/groups/passes.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

template <class Access>
SmallVector<Access*> local_accesses(Function& group) {
  SmallVector<Access*> accesses = find_all<Access>(group);
  erase_if(accesses, [](const Access* access) { return access->getPointerAddressSpace() != local_space; });
  return accesses;
}

}  // namespace

void relax_local_atomics(Function& group) {
  for (AtomicRMWInst* update : local_accesses<AtomicRMWInst>(group)) lowerAtomicRMWInst(update);
  for (AtomicCmpXchgInst* swap : local_accesses<AtomicCmpXchgInst>(group)) lowerAtomicCmpXchgInst(swap);
  for (LoadInst* load : local_accesses<LoadInst>(group)) load->setAtomic(AtomicOrdering::NotAtomic);
  for (StoreInst* store : local_accesses<StoreInst>(group)) store->setAtomic(AtomicOrdering::NotAtomic);
}

}  // namespace weft
