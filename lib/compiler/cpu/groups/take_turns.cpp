#include "compiler/cpu/groups/passes.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/lockstep.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

void take_turns(Function& item) {
  for (Instruction* step : find_all<Instruction>(item)) {
    if (!is_volatile_local_access(*step) && !is_local_fence(*step)) continue;
    IRBuilder<> builder(step->getNextNode());
    emit_call(builder, Primitive::yield);
  }
}

}  // namespace weft
