#include "compiler/ir/read_only_arguments.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/ir/address_spaces.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/kernel_alias.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

SmallVector<const Value*> objects_behind(const Value* pointer) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  return objects;
}

}  // namespace

ReadOnlyArguments::ReadOnlyArguments(Function& item) {
  SmallPtrSet<const Value*, 8> written;
  bool writes_anywhere = false;
  for (const Instruction& instruction : instructions(item)) {
    writes_anywhere |= defined_callee(instruction) != nullptr && instruction.mayWriteToMemory();
    writes_anywhere |= instruction.hasMetadata(program_assembly) && instruction.mayWriteToMemory();
    const Value* pointer = address_written(instruction);
    if (!pointer || pointer->getType()->getPointerAddressSpace() == local_space) continue;
    for (const Value* object : objects_behind(pointer)) {
      written.insert(object);
      writes_anywhere |=
          !isa<Argument, AllocaInst, Constant>(object) && primitive_of(object) == Primitive::none;
    }
  }

  for (const Argument& argument : item.args()) {
    if (argument.getType() != PointerType::get(item.getContext(), global_space)) continue;
    const bool is_descriptor = argument.hasNoAliasAttr() && argument.onlyReadsMemory();
    const bool is_disjoint = item.getAttributes().hasParamAttr(argument.getArgNo(), disjoint_attribute);
    if (is_descriptor || (is_disjoint && !writes_anywhere && !written.contains(&argument)))
      arguments_.insert(&argument);
  }
}

bool ReadOnlyArguments::cover(const Value* pointer) const {
  return all_of(objects_behind(pointer), [&](const Value* object) { return arguments_.contains(object); });
}

}  // namespace weft
