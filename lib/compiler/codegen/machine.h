// Steps that every back end built on one of LLVM's code generators needs.
#pragma once

#include <llvm/Pass.h>
#include <llvm/Target/TargetMachine.h>

#include <functional>

#include "support/bytes.h"

namespace weft {

/// Gives a module the machine's triple and data layout, and the C calling convention throughout. Every
/// offset, size and alignment keeps the value that it has in SPIR's layout.
void move_to_machine(llvm::Module& module, const llvm::TargetMachine& machine);

/// Each creates a machine pass to run at that point, unless it is empty.
struct ExtraPasses {
  std::function<llvm::Pass*()> after_selection;
  std::function<llvm::Pass*()> after_frame_layout;
};

/// Runs LLVM's code generator, and returns the object file or the assembly.
Bytes run_back_end(llvm::TargetMachine& machine, llvm::Module& module, llvm::CodeGenFileType kind,
                   const ExtraPasses& extra = {});

}  // namespace weft
