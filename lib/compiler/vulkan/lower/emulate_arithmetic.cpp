#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/editing.h"
#include "compiler/simt/hardware_maths.h"
#include "compiler/vulkan/lower/native.h"
#include "compiler/vulkan/lower/passes.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

bool is_half(const Value* value) { return value->getType()->getScalarType()->isHalfTy(); }

Type* with_element(const Value* value, Type* element) { return value->getType()->getWithNewType(element); }

/// Fuses a sum with one of its products, if both allow it.
void contract(BinaryOperator& sum) {
  const bool subtracts = sum.getOpcode() == Instruction::FSub;
  if ((!subtracts && sum.getOpcode() != Instruction::FAdd) || !sum.hasAllowContract()) return;
  for (const unsigned side : {0, 1}) {
    const auto* product = dyn_cast<BinaryOperator>(sum.getOperand(side));
    if (!product || product->getOpcode() != Instruction::FMul || !product->hasAllowContract()) continue;
    IRBuilder<> builder(&sum);
    const auto with_sign = [&](Value* x, unsigned place) {
      return subtracts && place == 1 ? builder.CreateFNeg(x) : x;
    };
    return replace(sum,
                   builder.CreateIntrinsic(sum.getType(), Intrinsic::fmuladd,
                                           {with_sign(product->getOperand(0), side), product->getOperand(1),
                                            with_sign(sum.getOperand(1 - side), 1 - side)}));
  }
}

/// False for what only moves a half's bits, and for what the target does with halves itself.
bool computes_with_halves(const Instruction& operation, const Traits& traits) {
  if (!is_half(&operation) && none_of(operation.operand_values(), is_half)) return false;
  if (const auto* call = dyn_cast<IntrinsicInst>(&operation))
    return !is_contained({Intrinsic::fabs, Intrinsic::copysign, Intrinsic::is_fpclass},
                         call->getIntrinsicID());
  if (is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul}, operation.getOpcode()))
    return !traits.halves;
  return isa<BinaryOperator, FCmpInst, FPToSIInst, FPToUIInst, SIToFPInst, UIToFPInst>(operation);
}

/// A float has over twice a half's precision, so rounding to both in turn equals rounding once.
void compute_in_float(Instruction& operation) {
  IRBuilder<> builder(&operation);
  const auto widened = [&](Value* x) {
    return is_half(x) ? builder.CreateFPExt(x, with_element(x, builder.getFloatTy())) : x;
  };
  Type* type = is_half(&operation) ? with_element(&operation, builder.getFloatTy()) : operation.getType();
  Value* result = nullptr;
  if (auto* call = dyn_cast<IntrinsicInst>(&operation)) {
    result =
        builder.CreateIntrinsic(type, call->getIntrinsicID(), to_vector(map_range(call->args(), widened)));
  } else {
    Instruction* copy = operation.clone();
    copy->mutateType(type);
    copy->setMetadata(LLVMContext::MD_fpmath, nullptr);
    for (Use& operand : copy->operands()) operand.set(widened(operand));
    result = builder.Insert(copy);
  }
  replace(operation, is_half(&operation) ? builder.CreateFPTrunc(result, operation.getType()) : result);
}

Value* widen_half(IRBuilderBase& builder, Value* x, const Traits& traits) {
  if (traits.halves) return builder.CreateFPExt(x, with_element(x, builder.getFloatTy()));
  Value* bits = builder.CreateZExt(builder.CreateBitCast(x, with_element(x, builder.getInt16Ty())),
                                   with_element(x, builder.getInt32Ty()));
  return call_emulation(builder, "widen_half", builder.getFloatTy(), bits);
}

/// Vulkan lets a driver keep more precision than a type has, and NVIDIA's drops a narrowing that is widened
/// again. It cannot once the bits have been through an integer operation.
Value* narrow_for_certain(IRBuilderBase& builder, Value* x, Type* element) {
  return emit_for_elements(builder, x, [&](ArrayRef<Value*> one) {
    Type* integer = builder.getIntNTy(element->getScalarSizeInBits());
    Value* bits = builder.CreateBitCast(builder.CreateFPTrunc(one[0], element), integer);
    return builder.CreateBitCast(
        builder.CreateXor(bits, builder.CreateTrunc(emit_opaque_zero(builder), integer)), element);
  });
}

Value* narrow_to_half(IRBuilderBase& builder, Value* x, const Traits& traits) {
  if (x->getType()->getScalarType()->isDoubleTy())
    x = call_emulation(builder, "round_to_odd_float", builder.getFloatTy(), x);
  if (traits.halves) return narrow_for_certain(builder, x, builder.getHalfTy());
  Value* bits = builder.CreateTrunc(call_emulation(builder, "narrow_to_half", builder.getInt32Ty(), x),
                                    with_element(x, builder.getInt16Ty()));
  return builder.CreateBitCast(bits, with_element(x, builder.getHalfTy()));
}

/// Returns the operation's replacement, or null if Vulkan's instruction will do.
Value* emulate(IRBuilderBase& builder, Instruction& operation, const Traits& traits) {
  Type* element = operation.getType()->getScalarType();
  if (!element->isFloatingPointTy()) return nullptr;
  if (isa<FPExtInst>(operation) && is_half(operation.getOperand(0)))
    return builder.CreateFPExt(widen_half(builder, operation.getOperand(0), traits), operation.getType());
  if (isa<FPTruncInst>(operation)) {
    if (is_half(&operation)) return narrow_to_half(builder, operation.getOperand(0), traits);
    return narrow_for_certain(builder, operation.getOperand(0), element);
  }

  const StringRef type = element->isFloatTy() ? "float" : "double";
  if (const auto* call = dyn_cast<IntrinsicInst>(&operation);
      call && call->getIntrinsicID() == Intrinsic::sqrt)
    return call_emulation(builder, "exact_sqrt_" + type, element, call->getArgOperand(0));
  if (operation.getOpcode() != Instruction::FDiv) return nullptr;
  const SmallVector<Value*> operands(operation.operand_values());
  if (element->isFloatTy() && operation.hasAllowReciprocal()) return nullptr;
  if (element->isDoubleTy() || cast<FPMathOperator>(operation).getFPAccuracy() < 2.5F) {
    // Unless the program asked for correct rounding, such a division of floats is a built-in's.
    const bool is_builtins = element->isFloatTy() && has_flag(*operation.getModule(), inexact_roots_flag);
    return call_emulation(builder, (is_builtins ? "close_divide_" : "exact_divide_") + type, element,
                          operands);
  }
  return emit_for_elements(builder, operands, [&](ArrayRef<Value*> scalars) {
    Value* product = multiply_by_inverse(builder, scalars[0], scalars[1]);
    return product ? product : call_emulation(builder, "quick_divide_float", element, scalars);
  });
}

}  // namespace

void emulate_arithmetic(Function& entry, const Traits& traits) {
  for (BinaryOperator* sum : find_all<BinaryOperator>(entry)) contract(*sum);
  for (IntrinsicInst* call : find_all<IntrinsicInst>(entry)) {
    if (call->getIntrinsicID() != Intrinsic::fmuladd || !is_half(call)) continue;
    IRBuilder<> builder(call);  // In float, the result would be neither fused nor rounded twice.
    replace(*call, builder.CreateFAdd(builder.CreateFMul(call->getArgOperand(0), call->getArgOperand(1)),
                                      call->getArgOperand(2)));
  }
  for (Instruction* operation : find_all<Instruction>(entry))
    if (computes_with_halves(*operation, traits)) compute_in_float(*operation);
  for (Instruction* operation : find_all<Instruction>(entry)) {
    IRBuilder<> builder(operation);
    if (Value* emulated = emulate(builder, *operation, traits)) replace(*operation, emulated);
  }
}

}  // namespace weft::vulkan
