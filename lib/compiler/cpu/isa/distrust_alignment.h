#pragma once

#include <llvm/IR/Function.h>

namespace weft {

/// Lowers the alignment of each access to that of its elements. Needs every call inlined.
///
/// The specification requires aligned host pointers, but malloc and NumPy align only to 16 bytes, and kernels
/// cast arrays of scalars to vectors. Instructions that need more alignment are no faster.
void distrust_alignment(llvm::Function& item);

}  // namespace weft
