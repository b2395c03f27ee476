#pragma once

#include <memory>

#include "protocol/messages.h"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace weft {

/// Translates OpenCL C into portable IR, which is what Clang emits at -O2 before any LLVM pass runs. Fills in
/// the reply's log, dependencies and `cacheable`. Returns null if the program has errors.
std::unique_ptr<llvm::Module> run_clang(const CompileRequest& request, llvm::LLVMContext& context,
                                        Reply& reply);

}  // namespace weft
