#pragma once

#include <memory>
#include <string>
#include <vector>

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace weft {

/// A SPIR module with the functions of these names that a back end expects of the C library or of the
/// compiler's run-time library, from kernel/helpers. A name that has none is an InternalError.
std::unique_ptr<llvm::Module> load_helpers(const std::vector<std::string>& names, unsigned address_bits,
                                           llvm::LLVMContext& context);

}  // namespace weft
