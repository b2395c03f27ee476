#include "compiler/simt/hardware_maths.h"

#include "compiler/nvptx/passes.h"
#include "compiler/nvptx/ptx.h"

namespace weft {

using namespace llvm;

namespace {

/// The formulas for floats. `lg2` has a small absolute error near 1, but not a small relative one. The same
/// goes for `sin` and `cos` near their zeros. So the half_ functions cannot use those three.
constexpr Formula<StringLiteral> formulas[] = {
    {"exp2", nullptr, "ex2.approx.f32"},
    {"rsqrt", nullptr, "rsqrt.approx.f32"},
    {"sqrt", inexact_roots_flag, "sqrt.approx.f32"},

    {"exp", relaxed_math_flag, "ex2.approx.f32", log2_e},
    {"log", relaxed_math_flag, "lg2.approx.f32", 1, ln_2},
    {"log2", relaxed_math_flag, "lg2.approx.f32"},
    {"sin", relaxed_math_flag, "sin.approx.f32"},
    {"cos", relaxed_math_flag, "cos.approx.f32"},

    {"half_exp", nullptr, "ex2.approx.ftz.f32", log2_e},
    {"half_exp2", nullptr, "ex2.approx.ftz.f32"},
    {"half_exp10", nullptr, "ex2.approx.ftz.f32", log2_10},
    {"half_divide", nullptr, "div.full.f32"},
    {"half_recip", nullptr, "rcp.approx.ftz.f32"},
    {"half_rsqrt", nullptr, "rsqrt.approx.ftz.f32"},
    {"half_sqrt", nullptr, "sqrt.approx.ftz.f32"},

    {"native_exp", nullptr, "ex2.approx.ftz.f32", log2_e},
    {"native_exp2", nullptr, "ex2.approx.ftz.f32"},
    {"native_exp10", nullptr, "ex2.approx.ftz.f32", log2_10},
    {"native_log", nullptr, "lg2.approx.ftz.f32", 1, ln_2},
    {"native_log2", nullptr, "lg2.approx.ftz.f32"},
    {"native_log10", nullptr, "lg2.approx.ftz.f32", 1, 1 / log2_10},
    {"native_sin", nullptr, "sin.approx.ftz.f32"},
    {"native_cos", nullptr, "cos.approx.ftz.f32"},
    {"native_divide", nullptr, "div.approx.ftz.f32"},
    {"native_recip", nullptr, "rcp.approx.ftz.f32"},
    {"native_rsqrt", nullptr, "rsqrt.approx.ftz.f32"},
    {"native_sqrt", nullptr, "sqrt.approx.ftz.f32"},
};

constexpr Formula<StringLiteral> double_formulas[] = {{"rsqrt", nullptr, "rsqrt.approx.f64"}};

Value* divide(IRBuilderBase& builder, Value* x, Value* y) {
  if (Value* product = multiply_by_inverse(builder, x, y)) return product;
  const auto* dividend = dyn_cast<ConstantFP>(x);
  if (dividend && dividend->isExactlyValue(1)) return emit_pure_ptx(builder, "rcp.approx.f32", y);
  return emit_pure_ptx(builder, "div.full.f32", {x, y});
}

}  // namespace

void use_hardware_maths(Module& module) {
  apply_formulas(module, Type::getFloatTy(module.getContext()), formulas, emit_pure_ptx);
  apply_formulas(module, Type::getDoubleTy(module.getContext()), double_formulas, emit_pure_ptx);
}

void lower_nvptx_division(Function& item) {
  for (BinaryOperator* operation : find_all<BinaryOperator>(item)) {
    if (operation->getOpcode() != Instruction::FDiv || !operation->getType()->getScalarType()->isFloatTy() ||
        cast<FPMathOperator>(operation)->getFPAccuracy() < 2.5F)
      continue;
    IRBuilder<> builder(operation);
    replace(*operation, emit_for_elements(builder, {operation->getOperand(0), operation->getOperand(1)},
                                          [&](ArrayRef<Value*> x) { return divide(builder, x[0], x[1]); }));
  }
}

}  // namespace weft
