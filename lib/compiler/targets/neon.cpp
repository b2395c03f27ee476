#include "compiler/targets/neon.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/passes/editing.h"

namespace weft {

using namespace llvm;

void lower_extremes_for_armv7(Function& function) {
  for (IntrinsicInst* call : find_all<IntrinsicInst>(function)) {
    const Intrinsic::ID id = call->getIntrinsicID();
    if (id != Intrinsic::minnum && id != Intrinsic::maxnum) continue;
    if (!call->getType()->isVectorTy() || !call->getType()->getScalarType()->isFloatTy()) continue;
    IRBuilder<> builder(call);
    const auto unless_nan = [&](unsigned index) {
      Value* x = call->getArgOperand(index);
      return builder.CreateSelect(builder.CreateFCmpOEQ(x, x), x, call->getArgOperand(1 - index));
    };
    Value* first = unless_nan(0);
    Value* second = unless_nan(1);
    replace(*call, id == Intrinsic::minnum ? builder.CreateMinimum(first, second)
                                           : builder.CreateMaximum(first, second));
  }
}

}  // namespace weft
