
#include <numbers>

#include "compiler/builtins/effects.h"
#include "compiler/ir/editing.h"
#include "compiler/nvptx/passes.h"
#include "compiler/nvptx/ptx.h"
#include "compiler/program/module_flags.h"
#include "compiler/simt/emit.h"

namespace weft {

using namespace llvm;

namespace {

/// Computes a built-in as `instruction(x * before) * after`.
struct Formula {
  StringLiteral builtin;
  const char* needed_flag;
  StringLiteral instruction;
  double before = 1;
  double after = 1;
};

constexpr double log2_e = std::numbers::log2e;
constexpr double ln_2 = std::numbers::ln2;
constexpr double log2_10 = std::numbers::ln10 / std::numbers::ln2;

/// The formulas for floats. `lg2` has a small absolute error near 1, but not a small relative one. The same
/// goes for `sin` and `cos` near their zeros. So the half_ functions cannot use those three.
constexpr Formula formulas[] = {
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

constexpr Formula double_formulas[] = {{"rsqrt", nullptr, "rsqrt.approx.f64"}};

const Formula* formula_for(const Function& builtin) {
  const Type* element = builtin.getReturnType()->getScalarType();
  if (!builtin.isDeclaration() || !(element->isFloatTy() || element->isDoubleTy())) return nullptr;
  for (const Formula& formula :
       element->isFloatTy() ? ArrayRef<Formula>(formulas) : ArrayRef<Formula>(double_formulas)) {
    if (base_name(builtin.getName()) == formula.builtin &&
        (!formula.needed_flag || has_flag(*builtin.getParent(), formula.needed_flag)))
      return &formula;
  }
  return nullptr;
}

Value* times(IRBuilderBase& builder, Value* x, double factor) {
  return factor == 1 ? x : builder.CreateFMul(x, ConstantFP::get(x->getType(), factor));
}

Value* divide(IRBuilderBase& builder, Value* x, Value* y) {
  if (const auto* divisor = dyn_cast<ConstantFP>(y)) {
    APFloat inverse(1.0F);
    inverse.divide(divisor->getValue(), APFloat::rmNearestTiesToEven);
    if (inverse.isNormal()) return builder.CreateFMul(x, ConstantFP::get(x->getType(), inverse));
  }
  const auto* dividend = dyn_cast<ConstantFP>(x);
  if (dividend && dividend->isExactlyValue(1)) return emit_pure_ptx(builder, "rcp.approx.f32", y);
  return emit_pure_ptx(builder, "div.full.f32", {x, y});
}

}  // namespace

void use_hardware_maths(Module& module) {
  for (Function& builtin : make_early_inc_range(module)) {
    const Formula* formula = formula_for(builtin);
    if (!formula) continue;
    while (!builtin.use_empty()) {
      auto& call = cast<CallInst>(*builtin.user_back());
      IRBuilder<> builder(&call);
      SmallVector<Value*> operands(call.args());
      operands[0] = times(builder, operands[0], formula->before);
      Value* result = emit_for_elements(builder, operands, [&](ArrayRef<Value*> elements) {
        return emit_pure_ptx(builder, formula->instruction, elements);
      });
      replace(call, times(builder, result, formula->after));
    }
    builtin.eraseFromParent();
  }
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
