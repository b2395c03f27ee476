#pragma once

#include <llvm/IR/Function.h>

namespace weft {

/// Moves some blocks of a work-item's function into a function of their own, so that widening runs them for
/// one lane at a time. The first block must be the only one that is entered from outside. Returns the call,
/// or null if the blocks cannot be moved.
llvm::CallInst* make_serial_region(llvm::ArrayRef<llvm::BasicBlock*> blocks);

/// After widening, inlines the serial regions into their loops over the lanes.
void inline_serial_regions(llvm::Function& gang);

}  // namespace weft
