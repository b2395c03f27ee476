// The instrumentation for `weft exec --check`.
//
// The kernel itself tests each access against the bounds of its object, counts who reaches each barrier, and
// computes a shadow for each value. It calls the runtime for each access to local or global memory, for each
// synchronisation, and to report a fault. protocol/checks.h defines those calls.
#pragma once

#include <llvm/IR/Module.h>

#include "protocol/checks.h"
#include "protocol/signature.h"

namespace weft {

/// Marks the program's variables, their declarations and its branches. Must run before any lowering or
/// optimisation, which could merge variables, fold an uninitialised value, or delete an access that is
/// certainly out of bounds. The built-in library must not be linked yet, since its branches do not count.
void mark_for_checks(llvm::Module& module, const KernelSignature& kernel, CheckTables& tables);

/// Inserts the checks, and removes the marks. Needs every call inlined, the scopes recorded, and the queries
/// not yet specialised.
void add_checks(llvm::Function& item, const KernelSignature& kernel, CheckTables& tables);

/// For a kernel that is not checked: removes the built-in library's reports of faults.
void remove_library_checks(llvm::Module& module);

}  // namespace weft
