#include <llvm/ADT/StringExtras.h>

#include "abi/launch_record.h"
#include "compiler/nvptx/passes.h"
#include "compiler/simt/passes.h"

namespace weft {

using namespace llvm;

namespace {

/// PTX allows only ASCII letters, digits and a few symbols in names.
std::string entry_name(const KernelSignature& signature) {
  std::string name = "weft_" + signature.name;
  std::ranges::replace_if(name, [](char letter) { return !isAlnum(letter); }, '_');
  return name + "_kernel";
}

Function* declare_entry(Function& item, const KernelSignature& signature) {
  LLVMContext& context = item.getContext();
  SmallVector<uint64_t> sizes{sizeof(LaunchRecord)};
  if (signature.argument_block_bytes != 0) sizes.push_back(signature.argument_block_bytes);
  const SmallVector<Type*> types(sizes.size(), PointerType::get(context, nvptx_generic_space));
  Function* entry = Function::Create(FunctionType::get(Type::getVoidTy(context), types, false),
                                     GlobalValue::ExternalLinkage, entry_name(signature), item.getParent());
  for (auto [parameter, size] : zip(entry->args(), sizes)) {
    parameter.addAttr(Attribute::getWithByValType(context, ArrayType::get(Type::getInt8Ty(context), size)));
    parameter.addAttr(Attribute::getWithAlignment(context, launch_block_alignment));
  }
  return entry;
}

}  // namespace

Function& build_nvptx_entry(Function& item, const KernelSignature& signature, GlobalVariable& shared_memory) {
  Function& entry = *declare_entry(item, signature);
  move_into_entry(item, entry, signature,
                  {.record = entry.getArg(0),
                   .arguments = entry.arg_size() > 1 ? entry.getArg(1) : nullptr,
                   .local_memory = &shared_memory});
  return entry;
}

}  // namespace weft
