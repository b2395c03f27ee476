#include "compiler/program/ordinary_code.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "abi/launch_record.h"
#include "compiler/ir/address_spaces.h"
#include "compiler/ir/reach.h"
#include "compiler/program/maths_intrinsics.h"

namespace weft {

using namespace llvm;

namespace {

constexpr Intrinsic::ID ordinary_intrinsics[] = {
    Intrinsic::assume,         Intrinsic::bitreverse, Intrinsic::bswap,       Intrinsic::ctlz,
    Intrinsic::ctpop,          Intrinsic::cttz,       Intrinsic::dbg_declare, Intrinsic::dbg_label,
    Intrinsic::expect,         Intrinsic::fabs,       Intrinsic::fmuladd,     Intrinsic::lifetime_end,
    Intrinsic::lifetime_start, Intrinsic::memcpy,     Intrinsic::memmove,     Intrinsic::memset};

bool is_ordinary(const Instruction& instruction) {
  const Type* type = instruction.getType()->getScalarType();
  if (type->isFloatingPointTy() && !type->isHalfTy() && !type->isFloatTy() && !type->isDoubleTy())
    return false;
  if (const auto* variable = dyn_cast<AllocaInst>(&instruction)) return variable->isStaticAlloca();
  if (const auto* call = dyn_cast<IntrinsicInst>(&instruction))
    return is_contained(ordinary_intrinsics, call->getIntrinsicID()) ||
           is_maths_intrinsic(*call->getCalledFunction());
  // OpenCL's atomics are still calls at this stage, so an atomic instruction comes from one of Clang's
  // built-ins.
  return !instruction.isAtomic() && !isa<VAArgInst>(instruction);
}

}  // namespace

bool has_only_ordinary_code(const Function& kernel) {
  const Reach reach = find_reach(kernel);
  return all_of(reach.functions,
                [](const Function* function) { return all_of(instructions(function), is_ordinary); }) &&
         all_of(reach.variables, [](const GlobalVariable* variable) {
           return variable->getAddressSpace() != local_space ||
                  variable->getAlign().valueOrOne() <= memory_alignment;
         });
}

}  // namespace weft
