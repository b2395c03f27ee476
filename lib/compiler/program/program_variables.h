// Program-scope variables. They live in one block of global memory, which the runtime allocates.
#pragma once

#include <llvm/IR/Module.h>

#include "protocol/signature.h"

namespace weft {

/// Stores the block's size and alignment in `signature`.
void describe_program_variables(const llvm::Module& module, ProgramSignature& signature);

/// Moves the variables into the block at __weft_program_variables(). If there are any, also defines the
/// kernel `variable_initializer_kernel`. Must run before any optimisation, and before link_builtins.
void lower_program_variables(llvm::Module& module);

}  // namespace weft
