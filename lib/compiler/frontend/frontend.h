// Compiles and links source or SPIR-V into portable modules. On an error, each function either throws
// ProgramError, or leaves the reply without a module and with the reason in its log.
#pragma once

#include "protocol/messages.h"

namespace llvm {
class LLVMContext;
}

namespace weft {

void compile(const CompileRequest& request, llvm::LLVMContext& context, Reply& reply);
void compile(const SpirvRequest& request, llvm::LLVMContext& context, Reply& reply);
void link(const LinkRequest& request, llvm::LLVMContext& context, Reply& reply);

}  // namespace weft
