// Emits calls to the built-in library. An overload is found by comparing its demangled parameter types with
// the operands' types, so the rules need not know which parameters are const, volatile or unsigned.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

#include "compiler/builtins/library.h"
#include "compiler/frontend/spirv/reader.h"

namespace weft::spirv {
namespace {

struct Parameter {
  std::string type;
  Sign sign;
};

std::string demangled_name(llvm::Type* type) {
  if (type->isVectorTy())
    return demangled_name(type->getScalarType()) + " vector[" + llvm::utostr(width_of(type)) + "]";
  std::string name = opencl_name(type, Sign::is_signed);
  if (!type->isTargetExtTy()) return name;
  name = "ocl_" + name.substr(0, name.size() - std::size("_t") + 1);
  if (name.starts_with("ocl_image"))
    return name +
           std::array{"_ro", "_wo", "_rw"}.at(llvm::cast<llvm::TargetExtType>(type)->int_params().back());
  return name == "ocl_clk_event" ? "ocl_clkevent" : name == "ocl_reserve_id" ? "ocl_reserveid" : name;
}

std::string demangled_name(const Operand& operand) {
  llvm::Type* type = operand.value->getType();
  if (!type->isPointerTy()) return demangled_name(type);
  const unsigned space = type->getPointerAddressSpace();
  return demangled_name(operand.pointee) + (space == private_space ? "" : " AS" + llvm::utostr(space)) + "*";
}

std::vector<Parameter> demangled_parameters(llvm::StringRef symbol) {
  const std::string declaration = llvm::demangle(symbol);
  std::vector<Parameter> parameters;
  llvm::SmallVector<llvm::StringRef> spellings;
  llvm::StringRef(declaration).split('(').second.drop_back().split(spellings, ", ", -1, false);
  for (llvm::StringRef spelling : spellings) {
    const Sign sign = spelling.consume_front("unsigned ") ? Sign::is_unsigned : Sign::is_signed;
    std::string type = spelling.starts_with("memory_") ? "int" : spelling.str();
    for (const std::string_view qualifier : {" const", " volatile", " _Atomic"})
      if (const size_t at = type.find(qualifier); at != std::string::npos) type.erase(at, qualifier.size());
    parameters.push_back({std::move(type), sign});
  }
  return parameters;
}

/// Returns the symbol of the overload with these types whose signedness matches best, or an empty string.
std::string best_overload(const llvm::Module& module, const std::string& name,
                          const std::vector<Parameter>& wanted) {
  std::pair<int, llvm::StringRef> best{-1, ""};
  for (const llvm::StringRef symbol : overloads_of(module, name)) {
    const std::vector<Parameter> offered = demangled_parameters(symbol);
    if (!std::ranges::equal(offered, wanted, {}, &Parameter::type, &Parameter::type)) continue;
    int right = 0;
    for (const auto [a, b] : llvm::zip(offered, wanted)) right += a.sign == b.sign ? 1 : 0;
    best = std::max(best, {right, symbol});
  }
  return best.second.str();
}

}  // namespace

llvm::Value* Reader::call_symbol(const llvm::Twine& symbol, llvm::Type* result, const Operands& operands) {
  llvm::SmallVector<llvm::Value*> values;
  llvm::SmallVector<llvm::Type*> types;
  for (const Operand& operand : operands) {
    values.push_back(operand.value);
    types.push_back(operand.value->getType());
  }
  llvm::FunctionCallee callee =
      module.getOrInsertFunction(symbol.str(), llvm::FunctionType::get(result, types, false));
  if (auto* declared = llvm::dyn_cast<llvm::Function>(callee.getCallee())) {
    declared->setCallingConv(llvm::CallingConv::SPIR_FUNC);
    declared->setConvergent();
  }
  llvm::CallInst* call = builder.CreateCall(callee, values);
  call->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  return call;
}

llvm::Value* Reader::call_builtin(const llvm::Twine& name, llvm::Type* result, const Operands& operands,
                                  Sign sign) {
  std::vector<Parameter> wanted;
  std::vector<std::string> spellings;
  for (const Operand& operand : operands) {
    const Parameter& one = wanted.emplace_back(Parameter{demangled_name(operand), sign});
    const bool says_sign = sign == Sign::is_unsigned && operand.value->getType()->isIntOrIntVectorTy();
    spellings.push_back((says_sign ? "unsigned " : "") + one.type);
  }
  const std::string call = (name + "(" + llvm::join(spellings, ", ") + ")").str();
  std::string& symbol = overloads_[call];
  if (symbol.empty()) symbol = best_overload(module, name.str(), wanted);
  if (symbol.empty()) throw ProgramError("the SPIR-V module needs " + call + ", which OpenCL does not have");
  return call_symbol(symbol, result, operands);
}

llvm::Value* call_with_ints_for_bools(Reader& reader, const llvm::Twine& name, llvm::Type* result,
                                      Operands operands, Sign sign) {
  llvm::Type* integer = reader.builder.getInt32Ty();
  for (Operand& operand : operands)
    if (operand.value->getType()->isIntegerTy(1))
      operand.value = reader.builder.CreateZExt(operand.value, integer);
  if (!result->isIntegerTy(1)) return reader.call_builtin(name, result, operands, sign);
  return reader.builder.CreateIsNotNull(reader.call_builtin(name, integer, operands, sign));
}

Rule builtin_rule(std::string name, Sign sign, size_t first) {
  return [name = std::move(name), sign, first](Reader& reader, const Statement& statement) {
    return call_with_ints_for_bools(reader, name, reader.result_type(statement),
                                    reader.operands(statement, first), sign);
  };
}

}  // namespace weft::spirv
