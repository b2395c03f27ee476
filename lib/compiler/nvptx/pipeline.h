#pragma once

#include <llvm/IR/Module.h>

#include "protocol/messages.h"

namespace weft {

/// Makes PTX of one of the module's kernels. The module is of no use afterwards.
NativeCode generate_for_gpu(const GenerateRequest& request, llvm::Module& module);

}  // namespace weft
