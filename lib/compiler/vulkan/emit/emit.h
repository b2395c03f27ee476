#pragma once

#include "compiler/vulkan/emit/structurize.h"
#include "compiler/vulkan/lower/passes.h"

namespace weft::vulkan {

/// For Traits::flattens_branches. Makes the addresses look divergent where no invocation may be active, so
/// that the driver masks their accesses: in arms without control flow, and in a loop after a break.
void mask_idle_accesses(llvm::Function& entry, const Constructs& constructs);

/// Sets Shader::spirv, from a function that has been through all of vulkan/lower and then structurize. Throws
/// InternalError if SPIRV-Tools finds the module invalid. `assembly` receives its text, unless it is null.
void emit_spirv(llvm::Function& entry, const Constructs& constructs, const Memory& memory,
                const Traits& traits, Shader& shader, std::string* assembly);

}  // namespace weft::vulkan
