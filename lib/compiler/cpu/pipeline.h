#pragma once

#include <llvm/IR/LLVMContext.h>

#include "protocol/messages.h"

namespace weft {

/// Turns one kernel of an executable into native code. Its definition lists every stage in order.
NativeCode generate(const GenerateRequest& request, llvm::LLVMContext& context);

}  // namespace weft
