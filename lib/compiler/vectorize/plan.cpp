#include <llvm/Analysis/LoopInfo.h>

#include <cmath>
#include <numeric>

#include "compiler/analysis/divergence.h"
#include "compiler/vectorize/vectorize.h"

namespace weft {

using namespace llvm;

namespace {

/// How often a block is taken to run, against the entry block.
double weight(const BasicBlock& block, const LoopInfo& loops) {
  return std::pow(8.0, loops.getLoopDepth(&block));
}

bool is_arithmetic(const Instruction& instruction) {
  return isa<BinaryOperator, CallInst, SelectInst>(instruction);
}

unsigned choose_width(Function& item, const VectorUnit& unit) {
  (void)item;
  return 2 * unit.bits / 32;
}

}  // namespace

bool is_written_in_wide_vectors(Function& item, const VectorUnit& unit) {
  const DominatorTree dominators(item);
  const LoopInfo loops(dominators);
  double wide = 0;
  double narrow = 0;
  for (const BasicBlock& block : item) {
    for (const Instruction& instruction : block) {
      if (!is_arithmetic(instruction)) continue;
      const auto* type = dyn_cast<FixedVectorType>(instruction.getType());
      const bool fills_register =
          type && type->getNumElements() >= 8 && type->getPrimitiveSizeInBits() >= unit.bits / 2;
      if (fills_register)
        wide += weight(block, loops) * type->getNumElements();
      else
        narrow += weight(block, loops) * (type ? type->getNumElements() : 1);
    }
  }
  return wide > 2 * narrow;
}

Tiling plan(Function& item, const PlanRequest& request) {
  const auto [x, y, z] = request.local_size;
  unsigned width = request.width != 0 ? request.width : choose_width(item, request.unit);
  Tiling tiling{.gang = {.lanes = width}, .local_size = request.local_size};
  if (request.sub_groups) {
    tiling.flat = x == 0 || (x % width != 0 && y * z > 1);
    return tiling;
  }
  if (x == 0 || x % width == 0) return tiling;
  const unsigned lanes = std::gcd(x, width);
  if (lanes >= 4 && y % (width / lanes) == 0)
    tiling.gang = {.lanes = lanes, .rows = width / lanes};
  else if (x < width && y * z > 1)
    tiling.flat = true;
  else if (request.width == 0)
    tiling.gang.lanes = std::min<unsigned>(width, PowerOf2Ceil(x));
  return tiling;
}

}  // namespace weft
