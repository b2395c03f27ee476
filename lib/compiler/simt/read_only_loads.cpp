#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/editing.h"
#include "compiler/ir/kernel_alias.h"
#include "compiler/ir/primitives.h"
#include "compiler/simt/passes.h"

namespace weft {

using namespace llvm;

namespace {

SmallVector<const Value*> objects_behind(const Value* pointer) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  return objects;
}

/// Returns the address that the instruction writes, or null. Of the remaining calls, only intrinsics write
/// memory.
const Value* written_by(const Instruction& instruction) {
  if (const auto* store = dyn_cast<StoreInst>(&instruction)) return store->getPointerOperand();
  if (isa<AtomicRMWInst, AtomicCmpXchgInst, MemIntrinsic>(instruction)) return instruction.getOperand(0);
  return nullptr;
}

/// Returns the pointer arguments whose memory is not written while the kernel runs.
SmallPtrSet<const Value*, 8> unchanging_arguments(Function& item) {
  SmallPtrSet<const Value*, 8> written;
  bool writes_anywhere = false;
  for (const Instruction& instruction : instructions(item)) {
    const Value* pointer = written_by(instruction);
    if (!pointer || pointer->getType()->getPointerAddressSpace() == local_space) continue;
    for (const Value* object : objects_behind(pointer)) {
      written.insert(object);
      writes_anywhere |=
          !isa<Argument, AllocaInst, Constant>(object) && primitive_of(object) == Primitive::none;
    }
  }

  SmallPtrSet<const Value*, 8> unchanging;
  for (const Argument& argument : item.args()) {
    if (argument.getType() != PointerType::get(item.getContext(), global_space)) continue;
    const bool is_descriptor = argument.hasNoAliasAttr() && argument.onlyReadsMemory();
    const bool is_disjoint = item.getAttributes().hasParamAttr(argument.getArgNo(), disjoint_attribute);
    if (is_descriptor || (is_disjoint && !writes_anywhere && !written.contains(&argument)))
      unchanging.insert(&argument);
  }
  return unchanging;
}

}  // namespace

void mark_read_only_loads(Function& item) {
  const SmallPtrSet<const Value*, 8> unchanging = unchanging_arguments(item);
  for (LoadInst* load : find_all<LoadInst>(item)) {
    const auto is_unchanging = [&](const Value* object) { return unchanging.contains(object); };
    if (load->isSimple() && all_of(objects_behind(load->getPointerOperand()), is_unchanging))
      mark(*load, "invariant.load");
  }
}

}  // namespace weft
