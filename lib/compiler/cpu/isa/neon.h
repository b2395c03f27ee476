#pragma once

#include <llvm/IR/Function.h>

namespace weft {

/// ARMv7's NEON has only the minimum and maximum that pass a NaN on, and its back end calls `fminf` for each
/// lane instead. This keeps NaNs from reaching them.
///
///     minnum(x, y)   =>   minimum(x is a NaN ? y : x, y is a NaN ? x : y)
void lower_extremes_for_armv7(llvm::Function& function);

/// ARMv7's back end keeps a half as a float, which changes the bits of a signalling NaN. So all that only
/// moves halves is made to move integers.
void move_halves_as_integers(llvm::Function& function);

}  // namespace weft
