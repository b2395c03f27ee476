// Replaces maths built-ins with a GPU's approximate instructions.
#pragma once

#include <numbers>

#include "compiler/builtins/effects.h"
#include "compiler/ir/editing.h"
#include "compiler/program/module_flags.h"
#include "compiler/simt/emit.h"

namespace weft {

/// Computes a built-in as `instruction(x * before) * after`.
template <class Instruction>
struct Formula {
  llvm::StringLiteral builtin;
  const char* needed_flag;  ///< Of the module. Null if the formula always meets OpenCL's bounds.
  Instruction instruction;
  double before = 1;
  double after = 1;
};

inline constexpr double log2_e = std::numbers::log2e;
inline constexpr double ln_2 = std::numbers::ln2;
inline constexpr double log2_10 = std::numbers::ln10 / std::numbers::ln2;

/// Applies the first formula that fits to each built-in on scalars or vectors of `element`.
/// `emit(builder, instruction, operands)` emits an instruction on scalars.
template <class Formulas, class Emit>
void apply_formulas(llvm::Module& module, const llvm::Type* element, const Formulas& formulas,
                    const Emit& emit) {
  using namespace llvm;
  for (Function& builtin : make_early_inc_range(module)) {
    if (!builtin.isDeclaration() || builtin.getReturnType()->getScalarType() != element) continue;
    const auto* formula = find_if(formulas, [&](const auto& one) {
      return base_name(builtin.getName()) == one.builtin &&
             (!one.needed_flag || has_flag(module, one.needed_flag));
    });
    if (formula == std::end(formulas)) continue;
    while (!builtin.use_empty()) {
      auto& call = cast<CallInst>(*builtin.user_back());
      IRBuilder<> builder(&call);
      const auto times = [&](Value* x, double factor) {
        return factor == 1 ? x : builder.CreateFMul(x, ConstantFP::get(x->getType(), factor));
      };
      SmallVector<Value*> operands(call.args());
      operands[0] = times(operands[0], formula->before);
      Value* result = emit_for_elements(builder, operands, [&](ArrayRef<Value*> scalars) {
        return emit(builder, formula->instruction, scalars);
      });
      replace(call, times(result, formula->after));
    }
    builtin.eraseFromParent();
  }
}

/// Returns `x` times the inverse of `y`, which is within 2.5 ulp of the quotient, if `y` is a float constant
/// with a normal inverse. Otherwise returns null.
inline llvm::Value* multiply_by_inverse(llvm::IRBuilderBase& builder, llvm::Value* x, llvm::Value* y) {
  const auto* divisor = llvm::dyn_cast<llvm::ConstantFP>(y);
  if (!divisor) return nullptr;
  llvm::APFloat inverse(1.0F);
  inverse.divide(divisor->getValue(), llvm::APFloat::rmNearestTiesToEven);
  return inverse.isNormal() ? builder.CreateFMul(x, llvm::ConstantFP::get(x->getType(), inverse)) : nullptr;
}

}  // namespace weft
