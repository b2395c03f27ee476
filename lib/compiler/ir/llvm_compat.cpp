#include "compiler/ir/llvm_compat.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace weft {
namespace {

#if LLVM_VERSION_MAJOR >= 22
llvm::Triple as_parameter(const llvm::Triple& triple) { return triple; }
#else
const std::string& as_parameter(const llvm::Triple& triple) { return triple.str(); }
#endif

}  // namespace

std::unique_ptr<llvm::TargetMachine> create_target_machine(const llvm::Triple& triple, const std::string& cpu,
                                                           const std::string& features) {
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(as_parameter(triple), error);
  if (target == nullptr) return nullptr;
  const bool needs_evex512 = LLVM_VERSION_MAJOR < 22 && features.find("+avx512f") != std::string::npos;
  const std::string all_features = features + (needs_evex512 ? ",+evex512" : "");
  return std::unique_ptr<llvm::TargetMachine>(
      target->createTargetMachine(as_parameter(triple), cpu, all_features, {}, llvm::Reloc::PIC_));
}

void set_ptx_limit(llvm::Function& kernel, llvm::StringRef name, unsigned value) {
#if LLVM_VERSION_MAJOR >= 22
  kernel.addFnAttr("nvvm." + name.str(), std::to_string(value));
#else
  llvm::LLVMContext& context = kernel.getContext();
  llvm::Metadata* fields[] = {
      llvm::ValueAsMetadata::get(&kernel),
      llvm::MDString::get(context, name == "maxntid" ? "maxntidx" : name),
      llvm::ValueAsMetadata::get(llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), value))};
  kernel.getParent()
      ->getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(llvm::MDNode::get(context, fields));
#endif
}

void set_llvm_switch(llvm::StringRef name, llvm::StringRef value) {
  if (llvm::cl::Option* option = llvm::cl::getRegisteredOptions().lookup(name))
    option->addOccurrence(0, name, value);
}

void set_triple(llvm::Module& module, const llvm::Triple& triple) {
  module.setTargetTriple(as_parameter(triple));
}

void set_spir_target(llvm::Module& module, unsigned address_bits) {
  set_triple(module, llvm::Triple(address_bits == 32 ? "spir" : "spir64"));
  module.setDataLayout(
      std::string(address_bits == 32 ? "e-p:32:32" : "e") +
      "-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1");
}

bool is_scalar_in_vector_form(unsigned intrinsic, unsigned argument) {
#if LLVM_VERSION_MAJOR >= 22
  return llvm::isVectorIntrinsicWithScalarOpAtArg(intrinsic, argument, nullptr);
#else
  return llvm::isVectorIntrinsicWithScalarOpAtArg(intrinsic, argument);
#endif
}

llvm::Value* expand_before(llvm::Instruction& place, const llvm::SCEV* value,
                           llvm::ScalarEvolution& evolution) {
#if LLVM_VERSION_MAJOR >= 22
  llvm::SCEVExpander expander(evolution, "expanded");
#else
  llvm::SCEVExpander expander(evolution, place.getDataLayout(), "expanded");
#endif
  return expander.expandCodeFor(value, nullptr, &place);
}

}  // namespace weft
