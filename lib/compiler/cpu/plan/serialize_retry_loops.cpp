#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "compiler/cpu/analysis/serial_region.h"
#include "compiler/cpu/plan/passes.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

/// A longer loop has enough other work to gain from vectors.
constexpr size_t most_retry_instructions = 80;

bool is_retry_loop(const Loop& loop) {
  size_t size = 0;
  bool swaps = false;
  for (const BasicBlock* block : loop.blocks()) {
    size += block->size();
    for (const Instruction& instruction : *block) {
      const Primitive primitive = primitive_of(&instruction);
      if (primitive != Primitive::none && !is_query(primitive)) return false;
      swaps |= isa<AtomicCmpXchgInst>(instruction);
    }
  }
  return swaps && loop.isInnermost() && size <= most_retry_instructions;
}

}  // namespace

bool serialize_retry_loops(Function& item, Optimizer& optimizer) {
  std::vector<std::vector<BasicBlock*>> regions;
  optimizer.with_analyses([&](FunctionAnalysisManager& analyses) {
    for (const Loop* loop : analyses.getResult<LoopAnalysis>(item).getLoopsInPreorder())
      if (is_retry_loop(*loop)) regions.push_back(loop->getBlocks().vec());
  });
  if (regions.empty()) return false;
  for_each(regions, make_serial_region);
  canonicalize(item, optimizer);
  return true;
}

}  // namespace weft
