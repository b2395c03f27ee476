// The back end for Vulkan. It emits SPIR-V itself, since LLVM's back end cannot cast an integer to a pointer.
#pragma once

#include "compiler/backend.h"

namespace weft {

std::unique_ptr<Backend> create_vulkan_backend(Compilation& compilation);

}  // namespace weft
