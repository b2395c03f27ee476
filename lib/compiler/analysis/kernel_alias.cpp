#include "compiler/analysis/kernel_alias.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

#include "compiler/analysis/primitives.h"

namespace weft {

using namespace llvm;

namespace {

/// Constant arguments are buffers too, so they count as global.
unsigned memory_of(const MemoryLocation& location) {
  const unsigned space = location.Ptr->getType()->getPointerAddressSpace();
  return space == constant_space ? global_space : space;
}

bool is_disjoint_from(const Value* object, const Value* other) {
  const auto* argument = dyn_cast<Argument>(object);
  return argument && object != other && isa<Argument, GlobalVariable>(other) &&
         argument->getParent()->getAttributes().hasParamAttr(argument->getArgNo(), disjoint_attribute);
}

}  // namespace

KernelAlias::Result KernelAlias::run(Function& function, FunctionAnalysisManager&) {
  Result result;
  result.generic =
      Triple(function.getParent()->getTargetTriple()).isNVPTX() ? gpu_generic_space : generic_space;
  return result;
}

AliasResult KernelAlias::Result::alias(const MemoryLocation& a, const MemoryLocation& b, AAQueryInfo&,
                                       const Instruction*) {
  if (!a.Ptr->getType()->isPointerTy() || !b.Ptr->getType()->isPointerTy()) return AliasResult::MayAlias;
  if (memory_of(a) != memory_of(b) && memory_of(a) != generic && memory_of(b) != generic)
    return AliasResult::NoAlias;
  const Value* first = getUnderlyingObject(a.Ptr);
  const Value* second = getUnderlyingObject(b.Ptr);
  const bool disjoint = is_disjoint_from(first, second) || is_disjoint_from(second, first);
  return disjoint ? AliasResult::NoAlias : AliasResult::MayAlias;
}

ModRefInfo KernelAlias::Result::getModRefInfoMask(const MemoryLocation& location, AAQueryInfo&, bool) {
  const bool constant = location.Ptr->getType()->getPointerAddressSpace() == constant_space;
  return constant ? ModRefInfo::NoModRef : ModRefInfo::ModRef;
}

}  // namespace weft
