#pragma once

#include "compiler/vulkan/emit/structurize.h"
#include "compiler/vulkan/lower/passes.h"

namespace weft::vulkan {

/// Sets Shader::spirv, from a function that has been through all of vulkan/lower and then structurize. Throws
/// InternalError if SPIRV-Tools finds the module invalid. `assembly` receives its text, unless it is null.
void emit_spirv(llvm::Function& entry, const Constructs& constructs, const Memory& memory, const Traits& traits, Shader& shader, std::string* assembly);

}  // namespace weft::vulkan
