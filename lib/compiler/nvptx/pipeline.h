#pragma once

#include <memory>

#include "compiler/backend.h"

namespace weft {

/// Creates the back end for NVIDIA's GPUs. The result is the text of a PTX module.
std::unique_ptr<Backend> create_nvptx_backend(Compilation& compilation);

}  // namespace weft
