#include "compiler/ir/kernel_alias.h"

#include <llvm/ADT/SmallSet.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

/// Returns the location's address space. Constant arguments are buffers too, so they count as global.
unsigned memory_of(const MemoryLocation& location) {
  const unsigned space = location.Ptr->getType()->getPointerAddressSpace();
  return space == constant_space ? global_space : space;
}

bool is_disjoint_from(const Value* object, const Value* other) {
  const auto* argument = dyn_cast<Argument>(object);
  return argument && object != other && isa<Argument, GlobalVariable>(other) &&
         argument->getParent()->getAttributes().hasParamAttr(argument->getArgNo(), disjoint_attribute);
}

/// True if a pointer may be cast between two named address spaces, directly or through an integer. OpenCL
/// forbids that, but it works on other CPU platforms.
bool casts_between_spaces(Function& function, unsigned generic) {
  SmallSet<unsigned, 4> to_integers;
  SmallSet<unsigned, 4> from_integers;
  const auto visit = [&](const Value* value) {
    if (const auto* cast = dyn_cast<PtrToIntOperator>(value))
      to_integers.insert(cast->getPointerAddressSpace());
    if (Operator::getOpcode(value) == Instruction::IntToPtr &&
        !isa<ConstantData>(cast<User>(value)->getOperand(0))) {
      from_integers.insert(value->getType()->getPointerAddressSpace());
      if (const auto* inner = dyn_cast<PtrToIntOperator>(cast<User>(value)->getOperand(0)))
        to_integers.insert(inner->getPointerAddressSpace());
    }
    const auto* cast = dyn_cast<AddrSpaceCastOperator>(value);
    return cast && cast->getSrcAddressSpace() != generic && cast->getDestAddressSpace() != generic;
  };
  for (const Instruction& instruction : instructions(function)) {
    if (visit(&instruction)) return true;
    for (const Value* operand : instruction.operand_values())
      if (isa<ConstantExpr>(operand) && visit(operand)) return true;
  }
  return any_of(from_integers,
                [&](unsigned to) { return any_of(to_integers, [&](unsigned from) { return from != to; }); });
}

}  // namespace

KernelAlias::Result KernelAlias::run(Function& function, FunctionAnalysisManager&) const {
  Result result;
  result.generic = generic_;
  result.spaces_are_separate = !casts_between_spaces(function, result.generic);
  return result;
}

AliasResult KernelAlias::Result::alias(const MemoryLocation& a, const MemoryLocation& b, AAQueryInfo&,
                                       const Instruction*) {
  if (!a.Ptr->getType()->isPointerTy() || !b.Ptr->getType()->isPointerTy()) return AliasResult::MayAlias;
  if (spaces_are_separate && memory_of(a) != memory_of(b) && memory_of(a) != generic &&
      memory_of(b) != generic)
    return AliasResult::NoAlias;
  const Value* first = getUnderlyingObject(a.Ptr);
  const Value* second = getUnderlyingObject(b.Ptr);
  const bool disjoint = is_disjoint_from(first, second) || is_disjoint_from(second, first);
  return disjoint ? AliasResult::NoAlias : AliasResult::MayAlias;
}

ModRefInfo KernelAlias::Result::getModRefInfoMask(const MemoryLocation& location, AAQueryInfo&, bool) {
  const bool constant = location.Ptr->getType()->getPointerAddressSpace() == constant_space;
  return constant && spaces_are_separate ? ModRefInfo::NoModRef : ModRefInfo::ModRef;
}

}  // namespace weft
