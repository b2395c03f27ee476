#include "compiler/ir/editing.h"
#include "compiler/ir/read_only_arguments.h"
#include "compiler/simt/passes.h"

namespace weft {

using namespace llvm;

void mark_read_only_loads(Function& item) {
  const ReadOnlyArguments read_only(item);
  for (LoadInst* load : find_all<LoadInst>(item))
    if (load->isSimple() && read_only.cover(load->getPointerOperand())) mark(*load, "invariant.load");
}

}  // namespace weft
