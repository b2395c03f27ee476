// Passes that normalise control flow. Tests: tests/compiler/ir/.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/ir/optimizer.h"

namespace weft {

/// Gives each irreducible cycle a single header, which branches to the entry that the edge originally led to.
/// Returns true if the function had such a cycle.
///
///     goto a; ... goto b;   =>   to = 0; goto h; ... to = 1; goto h;   h: if (to == 0) goto a; else goto b;
///
/// This replaces LLVM's `fix-irreducible`, which in LLVM 22 leaves invalid IR for some nested cycles.
bool make_reducible(llvm::Function& function);

/// Puts a function in *canonical form*: only two-way branches, a single return, and reducible loops in LCSSA
/// form, each with a preheader and one latch that contains only the back edge.
void canonicalize(llvm::Function& function, Optimizer& optimizer);

}  // namespace weft
