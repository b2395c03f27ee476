#include "compiler/item/passes.h"

namespace weft {

// No pass here may duplicate a barrier, or widen an induction variable's type.
void simplify_item(llvm::Function& item, Optimizer& optimizer) {
  optimizer.run(item,
                "lower-expect,infer-named-spaces,sroa,instcombine<no-verify-fixpoint>,"
                "simplifycfg<bonus-inst-threshold=4>");
  optimizer.run(item, has_many_loops(item) ? "loop-mssa(licm)" : "loop-mssa(loop-rotate,licm)");
  hint_unrolling(item, optimizer);
  optimizer.run(item,
                "loop(loop-unroll-full),sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,sccp,dse,adce,"
                "simplifycfg<bonus-inst-threshold=4>,loop-mssa(licm)");
}

}  // namespace weft
