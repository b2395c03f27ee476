#pragma once

#include <memory>
#include <string>
#include <vector>

namespace llvm {
class LLVMContext;
class Module;
class Triple;
}  // namespace llvm

namespace weft {

/// Returns a SPIR module with the libc and compiler-rt functions that generated code calls, from
/// kernel/helpers. `symbols` are spelt as in object files. Throws InternalError if one has no definition.
std::unique_ptr<llvm::Module> load_helpers(const std::vector<std::string>& symbols,
                                           const llvm::Triple& triple, llvm::LLVMContext& context);

/// Gives ARM's run-time helpers the soft-float calling convention, which they have even on hard-float
/// targets.
void set_helper_conventions(llvm::Module& retargeted_helpers);

}  // namespace weft
