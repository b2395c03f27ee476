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

/// A SPIR module with the functions that a back end expects of the C library or of the compiler's run-time
/// library, from kernel/helpers. `symbols` are spelt as in object files. One that has no helper is an
/// InternalError.
std::unique_ptr<llvm::Module> load_helpers(const std::vector<std::string>& symbols,
                                           const llvm::Triple& triple, llvm::LLVMContext& context);

/// ARM's run-time helpers take and return everything in integer registers, even where other functions do not.
void set_helper_conventions(llvm::Module& retargeted_helpers);

}  // namespace weft
