#include "compiler/program/maths_intrinsics.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

#include "compiler/builtins/library.h"
#include "compiler/ir/editing.h"

namespace weft {

using namespace llvm;

namespace {

struct MathsIntrinsic {
  StringLiteral name;  ///< The name without `llvm.` and the type suffixes.
  StringLiteral builtin = name;
};

/// Where an intrinsic returns a pair, the built-in stores the second member through a pointer.
constexpr MathsIntrinsic maths_intrinsics[] = {{"acos"},
                                               {"asin"},
                                               {"atan"},
                                               {"atan2"},
                                               {"ceil"},
                                               {"cos"},
                                               {"cosh"},
                                               {"exp"},
                                               {"exp10"},
                                               {"exp2"},
                                               {"floor"},
                                               {"fma"},
                                               {"frexp"},
                                               {"ldexp"},
                                               {"llrint", "rint"},
                                               {"llround", "round"},
                                               {"log"},
                                               {"log10"},
                                               {"log2"},
                                               {"lrint", "rint"},
                                               {"lround", "round"},
                                               {"modf"},
                                               {"nearbyint", "rint"},
                                               {"pow"},
                                               {"powi", "pown"},
                                               {"rint"},
                                               {"round"},
                                               {"roundeven", "rint"},
                                               {"sin"},
                                               {"sincos"},
                                               {"sinh"},
                                               {"tan"},
                                               {"tanh"},
                                               {"trunc"}};

/// Returns a scalar type's Itanium mangling, or an empty string for a type that no built-in takes.
StringRef mangled(const Type* type) {
  type = type->getScalarType();
  if (type->isHalfTy()) return "Dh";
  if (type->isFloatTy()) return "f";
  if (type->isDoubleTy()) return "d";
  return type->isIntegerTy(32) ? "i" : "";
}

bool has_builtin_types(ArrayRef<Type*> types) {
  return none_of(types, [](const Type* type) { return mangled(type).empty(); });
}

const MathsIntrinsic* find_maths_intrinsic(const Function& function) {
  StringRef name = function.getName();
  if (!name.consume_front("llvm.") || !has_builtin_types(function.getFunctionType()->params()))
    return nullptr;
  const auto* found = std::ranges::find(maths_intrinsics, name.split('.').first, &MathsIntrinsic::name);
  return found == std::end(maths_intrinsics) ? nullptr : found;
}

/// Calls a built-in on scalars. Returns one value for each type in `results`.
SmallVector<Value*, 2> call_scalar(IRBuilderBase& builder, StringRef name, SmallVector<Value*> operands,
                                   ArrayRef<Type*> results) {
  Function& caller = *builder.GetInsertBlock()->getParent();
  std::string symbol = "_Z" + utostr(name.size()) + name.str();
  for (const Value* operand : operands) symbol += mangled(operand->getType());
  if (results.size() == 2) {
    symbol += "P" + mangled(results[1]).str();
    operands.push_back(allocate(caller, results[1]->getScalarType(), "second"));
  }
  const auto types = to_vector(map_range(operands, [](const Value* operand) { return operand->getType(); }));
  Function& builtin =
      declare_builtin(*caller.getParent(), symbol, *FunctionType::get(types[0], types, false));
  CallInst* call = builder.CreateCall(&builtin, operands);
  call->setCallingConv(builtin.getCallingConv());

  Type* first = results[0]->getScalarType();
  SmallVector<Value*, 2> values{first->isIntegerTy() ? builder.CreateFPToSI(call, first) : call};
  if (results.size() == 2) values.push_back(builder.CreateLoad(results[1]->getScalarType(), operands.back()));
  return values;
}

void replace_with_builtin(Instruction& operation, StringRef name, ArrayRef<Value*> operands) {
  IRBuilder<> builder(&operation);
  Type* type = operation.getType();
  const ArrayRef<Type*> types = type->isStructTy() ? type->subtypes() : ArrayRef(type);
  SmallVector<Value*, 2> results(map_range(types, PoisonValue::get));
  const auto* vector = dyn_cast<FixedVectorType>(types[0]);
  for (unsigned lane = 0; lane < (vector ? vector->getNumElements() : 1); ++lane) {
    SmallVector<Value*> scalars;
    for (Value* operand : operands)
      scalars.push_back(operand->getType()->isVectorTy() ? builder.CreateExtractElement(operand, lane)
                                                         : operand);
    for (auto [result, scalar] : zip(results, call_scalar(builder, name, scalars, types)))
      result = vector ? builder.CreateInsertElement(result, scalar, lane) : scalar;
  }
  if (!type->isStructTy()) return replace(operation, results[0]);
  Value* pair = builder.CreateInsertValue(PoisonValue::get(type), results[0], 0);
  replace(operation, builder.CreateInsertValue(pair, results[1], 1));
}

}  // namespace

bool is_maths_intrinsic(const Function& function) { return find_maths_intrinsic(function) != nullptr; }

void lower_maths_intrinsics(Module& module) {
  for (Function& function : module) {
    for (Instruction* operation : find_all<Instruction>(function)) {
      if (operation->getOpcode() == Instruction::FRem && has_builtin_types(operation->getType())) {
        replace_with_builtin(*operation, "fmod", {operation->getOperand(0), operation->getOperand(1)});
      } else if (auto* call = dyn_cast<CallInst>(operation); call && call->getCalledFunction()) {
        if (const MathsIntrinsic* intrinsic = find_maths_intrinsic(*call->getCalledFunction()))
          replace_with_builtin(*call, intrinsic->builtin, SmallVector<Value*>(call->args()));
      }
    }
  }
}

}  // namespace weft
