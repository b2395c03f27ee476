// Steps that every back end built on one of LLVM's code generators needs.
#pragma once

#include <llvm/Pass.h>
#include <llvm/Target/TargetMachine.h>

#include "support/bytes.h"

namespace weft {

/// Gives a module the machine's triple and data layout, and the C calling convention throughout. Every
/// offset, size and alignment keeps the value that it has in SPIR's layout.
void move_to_machine(llvm::Module& module, const llvm::TargetMachine& machine);

using PassFactory = llvm::Pass* (*)();

/// Runs LLVM's code generator, and returns the object file or the assembly. If `after_selection` is given,
/// the machine pass that it creates runs right after instruction selection.
Bytes run_back_end(llvm::TargetMachine& machine, llvm::Module& module, llvm::CodeGenFileType kind,
                   PassFactory after_selection = nullptr);

}  // namespace weft
