#pragma once

#include <memory>

#include "compiler/backend.h"

namespace weft {

/// Creates the back end for CPUs, which runs work-items on vector lanes and work-groups as loops. The result
/// is a shared object or a DLL. Throws ProgramError if LLVM was built without the target.
std::unique_ptr<Backend> create_cpu_backend(Compilation& compilation);

}  // namespace weft
