#include <llvm/Analysis/Utils/Local.h>

#include "compiler/ir/editing.h"
#include "compiler/simt/passes.h"

namespace weft {

using namespace llvm;

bool spell_out_mixed_strides(Function& function) {
  const DataLayout& layout = function.getParent()->getDataLayout();
  MapVector<const Value*, SmallVector<GetElementPtrInst*>> by_base;
  for (GetElementPtrInst* step : find_all<GetElementPtrInst>(function)) {
    if (step->hasAllConstantIndices() || step->getType()->isVectorTy()) continue;
    APInt offset(layout.getIndexTypeSizeInBits(step->getType()), 0);
    by_base[step->getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true)].push_back(
        step);
  }
  bool changed = false;
  for (const auto& [base, steps] : by_base) {
    if (all_equal(map_range(steps, std::mem_fn(&GetElementPtrInst::getSourceElementType)))) continue;
    for (GetElementPtrInst* step : steps) {
      IRBuilder<> builder(step);
      replace(*step, builder.CreatePtrAdd(step->getPointerOperand(), emitGEPOffset(&builder, layout, step),
                                          "", step->getNoWrapFlags()));
    }
    changed = true;
  }
  return changed;
}

}  // namespace weft
