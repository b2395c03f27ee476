#pragma once

#include "compiler/vulkan/emit/structurize.h"
#include "compiler/vulkan/lower/passes.h"

namespace weft::vulkan {

/// For Traits::flattens_branches. Makes the addresses in arms without control flow look divergent, so that the driver
/// masks their accesses.
void mask_short_arms(llvm::Function& entry, const Constructs& constructs);

/// Sets Shader::spirv, from a function that has been through all of vulkan/lower and then structurize. Throws
/// InternalError if SPIRV-Tools finds the module invalid. `assembly` receives its text, unless it is null.
void emit_spirv(llvm::Function& entry, const Constructs& constructs, const Memory& memory, const Traits& traits, Shader& shader, std::string* assembly);

}  // namespace weft::vulkan
