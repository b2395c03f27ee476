#pragma once

#include <llvm/IR/Function.h>

namespace weft {

/// Lowers vector minnum and maxnum for ARMv7. NEON's own minimum and maximum propagate NaNs, so LLVM would
/// call `fminf` for each lane.
///
///     minnum(x, y)   =>   minimum(x is a NaN ? y : x, y is a NaN ? x : y)
void lower_extremes_for_armv7(llvm::Function& function);

/// Makes loads and stores, masked ones too, and phis, selects and shuffles of halves operate on i16. The code
/// generators for ARMv7 and RISC-V would promote the halves to floats, which changes the bits of a signalling
/// NaN.
void move_halves_as_integers(llvm::Function& function);

}  // namespace weft
