#pragma once

#include <llvm/IR/LLVMContext.h>

#include "protocol/messages.h"

namespace weft {

/// Compiles one kernel of an executable to native code, with the back end for the request's target.
NativeCode generate(const GenerateRequest& request, llvm::LLVMContext& context);

}  // namespace weft
