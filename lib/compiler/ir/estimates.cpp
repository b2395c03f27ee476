#include "compiler/ir/estimates.h"

#include <llvm/IR/Module.h>

#include "compiler/ir/editing.h"

namespace weft {

using namespace llvm;

namespace {

constexpr StringLiteral estimate_prefix = "__weft_rsqrt_estimate_";

/// This also drops Clang's `noundef`, which does not hold in a gang's inactive lanes.
void set_estimate_attributes(Function& estimate) {
  estimate.setAttributes({});
  estimate.setDoesNotAccessMemory();
  estimate.setDoesNotThrow();
  estimate.setWillReturn();
  estimate.setSpeculatable();
}

}  // namespace

bool is_estimate(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  return call && call->getCalledOperand()->getName().starts_with(estimate_prefix);
}

Function& declare_estimate(Module& module, Type* type) {
  std::string name = estimate_prefix.str() + (type->getScalarType()->isFloatTy() ? "float" : "double");
  if (const auto* vector = dyn_cast<FixedVectorType>(type)) name += std::to_string(vector->getNumElements());
  auto& estimate = *cast<Function>(module.getOrInsertFunction(name, type, type).getCallee());
  set_estimate_attributes(estimate);
  return estimate;
}

Value* emit_estimate(IRBuilderBase& builder, Value* x) {
  Function& estimate = declare_estimate(*builder.GetInsertBlock()->getModule(), x->getType());
  CallInst* call = builder.CreateCall(&estimate, x);
  call->setCallingConv(estimate.getCallingConv());
  return call;
}

void redeclare_estimates(Module& module) {
  for (Function& function : module) {
    if (!function.getName().starts_with(estimate_prefix)) continue;
    set_estimate_attributes(function);
    for (User* call : function.users()) cast<CallInst>(call)->setAttributes({});
  }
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
