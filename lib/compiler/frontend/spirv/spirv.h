// Reads SPIR-V into the same portable IR that Clang makes from OpenCL C. Both functions throw ProgramError.
#pragma once

#include <memory>

#include "protocol/messages.h"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace weft {

/// Checks that the device supports the module, and lists its specialisation constants.
std::vector<SpecConstant> inspect_spirv(const SpirvRequest& request);

std::unique_ptr<llvm::Module> read_spirv(const SpirvRequest& request, llvm::LLVMContext& context);

}  // namespace weft
