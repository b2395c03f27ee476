#include "compiler/cpu/isa/distrust_alignment.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/editing.h"

namespace weft {

using namespace llvm;

namespace {

/// The alignment assumed for memcpy and memset. Every allocator gives this much.
const Align copy_alignment(4);

template <class Access>
void align_as_elements(Function& item) {
  for (Access* access : find_all<Access>(item)) {
    if (access->isAtomic()) continue;
    Type* element = getLoadStoreType(access)->getScalarType();
    access->setAlignment(std::min(access->getAlign(), item.getDataLayout().getABITypeAlign(element)));
  }
}

}  // namespace

void distrust_alignment(Function& item) {
  align_as_elements<LoadInst>(item);
  align_as_elements<StoreInst>(item);
  for (MemIntrinsic* call : find_all<MemIntrinsic>(item)) {
    call->setDestAlignment(std::min(call->getDestAlign().valueOrOne(), copy_alignment));
    if (auto* copy = dyn_cast<MemTransferInst>(call))
      copy->setSourceAlignment(std::min(copy->getSourceAlign().valueOrOne(), copy_alignment));
  }
}

}  // namespace weft
