#include "compiler/targets/helpers.h"

#include <llvm/IR/Module.h>

#include "compiler/error.h"
#include "compiler/library/library.h"

namespace weft {
namespace {

/// In the library the helpers have a prefix, so that programs cannot call them by accident.
constexpr const char* helper_prefix = "__weft_helper_";

}  // namespace

std::unique_ptr<llvm::Module> load_helpers(const std::vector<std::string>& names, unsigned address_bits,
                                           llvm::LLVMContext& context) {
  auto module = std::make_unique<llvm::Module>("helpers", context);
  // Linking puts the definition, with its own type, in the place of each declaration.
  module->setDataLayout(address_bits == 32 ? "e-p:32:32-i64:64" : "e-i64:64");
  for (const std::string& name : names)
    module->getOrInsertFunction(helper_prefix + name, llvm::Type::getVoidTy(context));
  link_builtins(*module);

  for (const std::string& name : names) {
    llvm::Function* helper = module->getFunction(helper_prefix + name);
    if (helper->isDeclaration())
      throw InternalError("the native code calls '" + name + "', which Weft lacks");
    helper->setName(name);
    helper->setLinkage(llvm::GlobalValue::ExternalLinkage);
    helper->setVisibility(llvm::GlobalValue::HiddenVisibility);
  }
  return module;
}

}  // namespace weft
