#include "compiler/ir/estimates.h"

#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/editing.h"

namespace weft {

using namespace llvm;

bool is_estimate(const Value* value) {
  using namespace PatternMatch;
  return match(value, m_Intrinsic<Intrinsic::pow>(m_Value(), m_SpecificFP(-0.5)));
}

void lower_estimates_exactly(Function& function) {
  for (CallInst* call : find_all<CallInst>(function)) {
    if (!is_estimate(call)) continue;
    IRBuilder<> builder(call);
    Value* root = builder.CreateUnaryIntrinsic(Intrinsic::sqrt, call->getArgOperand(0));
    replace(*call, builder.CreateFDiv(ConstantFP::get(call->getType(), 1), root));
  }
}

}  // namespace weft
