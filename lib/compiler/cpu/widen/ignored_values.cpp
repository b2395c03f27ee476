#include "compiler/cpu/widen/ignored_values.h"

#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

/// True if some lanes may use an operand of the instruction while others ignore it.
bool chooses_by_lane(const Instruction& instruction, const Divergence& divergence) {
  if (isa<SelectInst>(instruction)) return !divergence.shape(instruction.getOperand(0)).uniform();
  if (isa<PHINode>(instruction)) {
    const BlockOrder& order = divergence.order();
    return any_of(predecessors(instruction.getParent()), [&](const BasicBlock* from) {
      return divergence.joins_waiting(order.position(from), order.position(instruction.getParent()));
    });
  }
  return isa<FreezeInst>(instruction) || is_collective(primitive_of(&instruction));
}

}  // namespace

SetOfInstructions find_ignored_values(const Divergence& divergence) {
  SetOfInstructions ignored;
  const auto add_operands = [&](const Instruction& user) {
    for (const Value* operand : user.operand_values())
      if (const auto* source = dyn_cast<Instruction>(operand)) ignored.insert(source);
  };
  for (unsigned index = 0; index < divergence.order().size(); ++index) {
    const BasicBlock* block = divergence.order().block(index);
    for (const Instruction& instruction : *block)
      if (!divergence.all_active(block) || chooses_by_lane(instruction, divergence))
        add_operands(instruction);
  }
  // A load uses its address even if its result is ignored.
  // NOLINTNEXTLINE(modernize-loop-convert): the set grows in the loop.
  for (size_t i = 0; i < ignored.size(); ++i)
    if (!ignored[i]->mayReadFromMemory()) add_operands(*ignored[i]);
  return ignored;
}

}  // namespace weft
