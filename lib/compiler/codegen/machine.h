// What the targets share.
#pragma once

#include <llvm/Target/TargetMachine.h>

#include "support/bytes.h"

namespace weft {

/// Gives a module the machine's triple and data layout, and C's calling convention throughout. Every offset,
/// size and alignment stays as SPIR's layout has it.
void move_to_machine(llvm::Module& module, const llvm::TargetMachine& machine);

Bytes run_back_end(llvm::TargetMachine& machine, llvm::Module& module, llvm::CodeGenFileType kind);

}  // namespace weft
