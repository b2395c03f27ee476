#include "compiler/ir/editing.h"
#include "compiler/item/passes.h"

namespace weft {

using namespace llvm;

void freeze_conversions(Function& function) {
  for (CastInst* conversion : find_all<CastInst>(function)) {
    if (!isa<FPToSIInst, FPToUIInst>(conversion)) continue;
    Value* frozen = IRBuilder<>(conversion->getNextNode()).CreateFreeze(conversion);
    conversion->replaceUsesWithIf(frozen, [&](const Use& use) { return use.getUser() != frozen; });
  }
}

}  // namespace weft
