#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>

#include "compiler/ir/primitives.h"
#include "compiler/ir/subroutine.h"
#include "compiler/item/passes.h"

namespace weft {

using namespace llvm;

namespace {

/// The number of instructions up to which a loop over a private array is unrolled fully.
constexpr uint64_t unrolled_size_limit = 6000;
/// A larger private array would not fit the registers anyway.
constexpr uint64_t register_array_bytes = 512;

/// True if the value depends on the loop's induction variables and not on memory, so that full unrolling
/// probably makes it constant.
bool depends_on_induction(const Value* value, const Loop& loop, unsigned depth = 6) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || !loop.contains(instruction) || depth == 0) return false;
  if (isa<PHINode>(instruction)) return instruction->getParent() == loop.getHeader();
  return !instruction->mayReadFromMemory() && any_of(instruction->operand_values(), [&](const Value* v) {
    return depends_on_induction(v, loop, depth - 1);
  });
}

/// A function that is to become a subroutine gets its callers' private arrays through pointers.
bool is_small_private_array(const Value* object) {
  if (const auto* array = dyn_cast<AllocaInst>(object))
    return *array->getAllocationSize(array->getDataLayout()) <= register_array_bytes;
  const auto* parameter = dyn_cast<Argument>(object);
  return parameter && parameter->getParent()->hasFnAttribute(subroutine_attribute) &&
         is_contained({private_space, generic_space}, parameter->getType()->getPointerAddressSpace());
}

bool walks_private_array(const Loop& loop) {
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& instruction : *block) {
      const Value* address = getLoadStorePointerOperand(&instruction);
      if (address && is_small_private_array(getUnderlyingObject(address)) &&
          depends_on_induction(address, loop))
        return true;
    }
  }
  return false;
}

void add_hint(Loop& loop, StringRef hint) {
  LLVMContext& context = loop.getHeader()->getContext();
  MDNode* node = MDNode::get(context, MDString::get(context, hint));
  loop.setLoopID(makePostTransformationMetadata(context, loop.getLoopID(), {"llvm.loop.unroll."}, node));
}

/// Adds hints to a loop and its inner loops. Returns the loop's size after unrolling.
uint64_t hint(Loop& loop, const LoopInfo& loops, ScalarEvolution& evolution, bool among_many,
              bool keeps_barrier_loops) {
  uint64_t size = 0;
  for (Loop* inner : loop) size += hint(*inner, loops, evolution, among_many, keeps_barrier_loops);
  for (const BasicBlock* block : loop.blocks())
    if (loops.getLoopFor(block) == &loop) size += block->size();

  const bool walks_array = walks_private_array(loop);
  const uint64_t unrolled_size = walks_array ? size * evolution.getSmallConstantTripCount(&loop) : 0;
  if (unrolled_size != 0 && unrolled_size <= unrolled_size_limit) {
    add_hint(loop, "llvm.loop.unroll.full");
    return unrolled_size;
  }
  if ((keeps_barrier_loops && has_barrier(loop)) || (among_many && !walks_array))
    add_hint(loop, "llvm.loop.unroll.disable");
  return size;
}

}  // namespace

void hint_unrolling(Function& item, Optimizer& optimizer, bool keeps_barrier_loops) {
  optimizer.with_analyses([&](FunctionAnalysisManager& analyses) {
    const LoopInfo& loops = analyses.getResult<LoopAnalysis>(item);
    if (loops.empty()) return;
    ScalarEvolution& evolution = analyses.getResult<ScalarEvolutionAnalysis>(item);
    const bool among_many = has_many_loops(item);
    for (Loop* loop : loops) hint(*loop, loops, evolution, among_many, keeps_barrier_loops);
  });
}

}  // namespace weft
