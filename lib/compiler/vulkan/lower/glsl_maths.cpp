#include "compiler/simt/hardware_maths.h"
#include "compiler/vulkan/lower/native.h"
#include "compiler/vulkan/lower/passes.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

/// Log2 has a small absolute error near 1, but not a small relative one. The same goes for Sin and Cos near
/// their zeros. So the half_ functions cannot use those three.
constexpr Formula<GLSLstd450> glsl_formulas[] = {
    {"rsqrt", nullptr, GLSLstd450InverseSqrt},

    {"sqrt", relaxed_math_flag, GLSLstd450Sqrt},
    {"exp", relaxed_math_flag, GLSLstd450Exp2, log2_e},
    {"exp2", relaxed_math_flag, GLSLstd450Exp2},
    {"log", relaxed_math_flag, GLSLstd450Log2, 1, ln_2},
    {"log2", relaxed_math_flag, GLSLstd450Log2},
    {"sin", relaxed_math_flag, GLSLstd450Sin},
    {"cos", relaxed_math_flag, GLSLstd450Cos},

    {"half_exp", nullptr, GLSLstd450Exp2, log2_e},
    {"half_exp2", nullptr, GLSLstd450Exp2},
    {"half_exp10", nullptr, GLSLstd450Exp2, log2_10},
    {"half_rsqrt", nullptr, GLSLstd450InverseSqrt},
    {"half_sqrt", nullptr, GLSLstd450Sqrt},

    {"native_exp", nullptr, GLSLstd450Exp2, log2_e},
    {"native_exp2", nullptr, GLSLstd450Exp2},
    {"native_exp10", nullptr, GLSLstd450Exp2, log2_10},
    {"native_log", nullptr, GLSLstd450Log2, 1, ln_2},
    {"native_log2", nullptr, GLSLstd450Log2},
    {"native_log10", nullptr, GLSLstd450Log2, 1, 1 / log2_10},
    {"native_sin", nullptr, GLSLstd450Sin},
    {"native_cos", nullptr, GLSLstd450Cos},
    {"native_rsqrt", nullptr, GLSLstd450InverseSqrt},
    {"native_sqrt", nullptr, GLSLstd450Sqrt},
};

/// These return an argument as it is in some cases, such as when it equals zero.
constexpr StringLiteral passing_builtins[] = {"cbrt",   "frexp",     "ldexp",  "maxmag",
                                              "minmag", "remainder", "remquo", "sqrt"};
constexpr StringLiteral minima[] = {"fmax", "fmin"};

Value* emit_flushed(IRBuilderBase& builder, Value* x) {
  Value* bits = builder.CreateBitCast(x, x->getType()->getWithNewType(builder.getInt32Ty()));
  Value* is_tiny = builder.CreateIsNull(builder.CreateAnd(bits, 0x7f80'0000));
  return builder.CreateBitCast(builder.CreateSelect(is_tiny, builder.CreateAnd(bits, 0x8000'0000), bits),
                               x->getType());
}

Value* native_quotient(IRBuilderBase& builder, ArrayRef<Value*> operands) {
  return instruction(spv::Op::OpFDiv, operands).emit(builder, builder.getFloatTy());
}

Value* native_inverse(IRBuilderBase& builder, ArrayRef<Value*> operands) {
  return native_quotient(builder, {ConstantFP::get(builder.getFloatTy(), 1), operands[0]});
}

Value* quick_root(IRBuilderBase& builder, ArrayRef<Value*> operands) {
  return call_emulation(builder, "quick_sqrt_float", builder.getFloatTy(), operands);
}

constexpr Formula<Value* (*)(IRBuilderBase&, ArrayRef<Value*>)> other_formulas[] = {
    {"native_divide", nullptr, native_quotient},
    {"native_recip", nullptr, native_inverse},
    {"sqrt", inexact_roots_flag, quick_root},
};

}  // namespace

void flush_maths_arguments(Module& module, const Traits& traits) {
  for (Function& builtin : module) {
    const StringRef name = base_name(builtin.getName());
    const bool passes =
        is_contained(passing_builtins, name) || (traits.minima_pass_subnormals && is_contained(minima, name));
    if (!builtin.isDeclaration() || !passes) continue;
    for (User* user : builtin.users()) {
      IRBuilder<> builder(cast<CallInst>(user));
      for (Use& argument : cast<CallInst>(user)->args())
        if (argument->getType()->getScalarType()->isFloatTy()) argument.set(emit_flushed(builder, argument));
    }
  }
}

void use_glsl_maths(Module& module) {
  Type* real = Type::getFloatTy(module.getContext());
  apply_formulas(module, real, glsl_formulas, emit_glsl);
  apply_formulas(
      module, real, other_formulas,
      [](IRBuilderBase& builder, auto emit, ArrayRef<Value*> operands) { return emit(builder, operands); });
}

}  // namespace weft::vulkan
