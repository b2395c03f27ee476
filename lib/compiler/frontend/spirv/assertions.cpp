// cl_intel_devicelib_assert, through which DPC++ reports a failed `assert` in a kernel.
#include "compiler/frontend/spirv/reader.h"

namespace weft::spirv {
namespace {

constexpr llvm::StringLiteral handler_name = "__devicelib_assert_fail";

/// Its parameters are the expression, the file, the line, the function, and the global and local ids.
bool has_handler_type(const llvm::Function& function) {
  return function.arg_size() == 10 && function.getReturnType()->isVoidTy() &&
         llvm::all_of(function.args(), [](const llvm::Argument& parameter) {
           return llvm::is_contained({0U, 1U, 3U}, parameter.getArgNo()) ? parameter.getType()->isPointerTy()
                                                                         : parameter.getType()->isIntegerTy();
         });
}

void define_handler(Reader& reader, llvm::Function& handler) {
  handler.deleteBody();
  handler.setLinkage(llvm::GlobalValue::InternalLinkage);
  reader.begin_function(handler);
  llvm::SmallVector<llvm::Value*> arguments{reader.builder.CreateGlobalString(
      "%s:%u: %s: global id: [%lu,%lu,%lu], local id: [%lu,%lu,%lu] Assertion `%s` failed.\n", "",
      constant_space)};
  for (const unsigned index : {1, 2, 3, 4, 5, 6, 7, 8, 9, 0}) arguments.push_back(handler.getArg(index));
  emit_printf(reader, arguments);
  reader.call_symbol("__stop_at_assertion", reader.builder.getVoidTy(), {});
  reader.builder.CreateRetVoid();
  reader.builder.ClearInsertionPoint();
}

}  // namespace

// DPC++ either imports the handler, or links a fallback whose report only its older runtimes fetch.
void define_assertion_handler(Reader& reader) {
  for (const Statement& statement : reader.binary.statements()) {
    if (statement.opcode != Op::OpFunction) continue;
    auto& function = *llvm::cast<llvm::Function>(reader.value(statement.result));
    if ((function.getName() == handler_name || reader.binary.name(statement.result) == handler_name) &&
        has_handler_type(function))
      define_handler(reader, function);
  }
}

}  // namespace weft::spirv
