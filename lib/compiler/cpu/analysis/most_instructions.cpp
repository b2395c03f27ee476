#include "compiler/cpu/analysis/most_instructions.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/editing.h"

namespace weft {

using namespace llvm;

namespace {

/// The value at which sums and products saturate.
constexpr uint64_t unbounded = UINT64_MAX;

uint64_t bound_function(Function& function, FunctionAnalysisManager& analyses);

uint64_t bound_instruction(const Instruction& instruction, FunctionAnalysisManager& analyses) {
  if (const auto* copy = dyn_cast<MemIntrinsic>(&instruction)) {
    const auto* bytes = dyn_cast<ConstantInt>(copy->getLength());
    return bytes ? bytes->getZExtValue() : unbounded;
  }
  Function* callee = defined_callee(instruction);
  return callee ? bound_function(*callee, analyses) : 1;
}

uint64_t bound_function(Function& function, FunctionAnalysisManager& analyses) {
  if (has_many_loops(function)) return unbounded;
  const LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
  uint64_t total = 0;
  for (const BasicBlock& block : function) {
    uint64_t count = 0;
    for (const Instruction& instruction : block)
      count = SaturatingAdd(count, bound_instruction(instruction, analyses));
    for (const Loop* loop = loops.getLoopFor(&block); loop; loop = loop->getParentLoop()) {
      const uint64_t rounds =
          analyses.getResult<ScalarEvolutionAnalysis>(function).getSmallConstantMaxTripCount(loop);
      count = SaturatingMultiply(count, rounds == 0 ? unbounded : rounds);
    }
    total = SaturatingAdd(total, count);
    if (total >= UINT32_MAX) return unbounded;  // Larger bounds are useless, so save the analysis time.
  }
  return total;
}

}  // namespace

std::optional<uint64_t> most_instructions(Function& function, Optimizer& optimizer) {
  uint64_t bound = unbounded;
  optimizer.with_analyses(
      [&](FunctionAnalysisManager& analyses) { bound = bound_function(function, analyses); });
  return bound == unbounded ? std::nullopt : std::optional(bound);
}

}  // namespace weft
